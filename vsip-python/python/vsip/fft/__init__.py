"""The transforms of `scipy.fft`, which include the standard's and those of `numpy.fft`.

float32 stays float32. `overwrite_x` is a permission that is never needed. `workers` may be None or -1, since
RAYON_NUM_THREADS sets the threads.
"""

from ._cosine import *
from ._fourier import *
from ._frequencies import *
