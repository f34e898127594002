"""Much of `scipy.signal`, with SciPy's signatures and defaults, and filters for streams.

They take any arrays and give vsip's. As in SciPy, the result has the widest type of the arguments, so
float32 samples stay float32 only beside float32 coefficients. An argument that is not supported raises
NotImplementedError.
"""

from . import windows as windows
from ._convolution import *
from ._filtering import *
from ._fir_design import *
from ._forms import *
from ._iir_design import *
from ._peaks import *
from ._resampling import *
from ._responses import *
from ._short_time_fft import *
from ._smoothing import *
from ._spectra import *
from ._streams import *
from ._transforms import *
from ._waveforms import *
from .windows import get_window as get_window
