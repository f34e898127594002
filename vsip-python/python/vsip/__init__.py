"""Lazy arrays that run as fused CUDA kernels, or on a SIMD CPU backend.

The top level is the array API standard, with the commonest of NumPy's other names. `vsip.signal`,
`vsip.fft` and `vsip.ndimage` have SciPy's names, signatures and defaults.

>>> import vsip as np
>>> x = np.linspace(0, 1, 5)
>>> y = np.sqrt(x * 4 + 1).sum()    # builds a graph, and runs nothing
>>> np.explain(y).kernel_count
1
>>> print(f"{y:.3f}")
8.382
"""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi
from typing import TYPE_CHECKING, NoReturn

import numpy as _numpy
from numpy import errstate as errstate
from numpy import ndim as ndim
from numpy import shape as shape
from numpy import size as size

from . import _methods as _methods
from . import _process as _process
from . import fft as fft
from . import io as io
from . import lib as lib
from . import linalg as linalg
from . import ndimage as ndimage
from . import random as random
from . import signal as signal
from ._core import Array as Array
from ._core import Device as Device
from ._core import Explanation as Explanation
from ._core import __version__ as __version__
from ._core import default_device as default_device
from ._core import set_default_device as set_default_device
from ._creation import *
from ._dtypes import *
from ._elementwise import *
from ._evaluation import *
from ._gradients import *
from ._inspection import *
from ._inspection import __array_api_version__ as __array_api_version__
from ._inspection import __array_namespace_info__ as __array_namespace_info__
from ._manipulation import *
from ._nans import *
from ._numerics import *
from ._products import *
from ._recurrence import *
from ._sampled import *
from ._searching import *
from ._sets import *
from ._statistics import *

ndarray = Array
newaxis = None

if not TYPE_CHECKING:

    def __getattr__(name: str) -> NoReturn:
        hint = f": `numpy.{name}` can read its arrays on the host" if callable(vars(_numpy).get(name)) else ""
        raise AttributeError(f"vsip has no `{name}`{hint}")
