#include "check.h"

int main(int argc, char **argv)
{
    vsip_init(NULL);
    vsip_mview_f *samples = matrix_f(3, 4);
    vsip_cmview_f *whole = matrix_cf(3, 4), *half = matrix_cf(3, 3), *odd_half = matrix_cf(2, 4);
    vsip_ctview_f *t = tensor_cf(2, 3, 4), *turned = tensor_cf(4, 3, 2);
    vsip_vview_f *three = vector_f(3);
    vsip_fft_f *line = vsip_ccfftip_create_f(4, 1, VSIP_FFT_FWD, 0, 0);
    vsip_fftm_f *rows = vsip_ccfftmip_create_f(3, 4, 1, VSIP_FFT_FWD, VSIP_ROW, 0, 0);
    vsip_fft2d_f *forward = vsip_rcfft2dop_create_f(3, 4, 1, 0, 0);
    vsip_fft3d_f *cube = vsip_ccfft3dop_create_f(2, 3, 4, 1, VSIP_FFT_FWD, 0, 0);

    MISUSE("vsip_ccfft2dop_create_f: cannot have 0 x 4 elements", vsip_ccfft2dop_create_f(0, 4, 1, -1, 0, 0));
    MISUSE("vsip_ccfft2dop_create_f: at most 2^30 points", vsip_ccfft2dop_create_f(1ul << 31, 4, 1, -1, 0, 0));
    MISUSE("vsip_ccfft3dip_create_f: no vsip_fft_dir", vsip_ccfft3dip_create_f(2, 3, 4, 1, 0, 0, 0));
    MISUSE("vsip_rcfft2dop_create_f: needs an even length", vsip_rcfft2dop_create_f(3, 5, 1, 0, 0));
    MISUSE("vsip_ccfft2dip_f: `fft` is a real-to-complex transform", vsip_ccfft2dip_f(forward, whole));
    MISUSE("vsip_crfft2dop_f: `fft` is a real-to-complex transform", vsip_crfft2dop_f(forward, half, samples));
    MISUSE("vsip_rcfft2dop_f: `result` has 3 x 4 elements, and needs 3 x 3", vsip_rcfft2dop_f(forward, samples, whole));
    MISUSE("vsip_rcfft2dop_f: `result` has 2 x 4 elements", vsip_rcfft2dop_f(forward, samples, odd_half));
    MISUSE("vsip_ccfft2dip_f: does not point to a vsip_fft2d_f", vsip_ccfft2dip_f((void *)rows, whole));
    MISUSE("vsip_ccfft3dop_f: `x` has 4 x 3 x 2 elements, and needs 2 x 3 x 4", vsip_ccfft3dop_f(cube, turned, t));
    MISUSE("vsip_fft_setwindow_f: `window` has 3 elements, and needs 4", vsip_fft_setwindow_f(three, line));
    MISUSE("vsip_fftm_setwindow_f: `window` has 3 elements, and needs 4", vsip_fftm_setwindow_f(three, rows));
    return 0;
}
