#include "check.h"

int main(int argc, char **argv)
{
    vsip_init(NULL);
    vsip_vview_f *one = vsip_vcreate_f(1, 0), *four = vsip_vcreate_f(4, 0), *eight = vsip_vcreate_f(8, 0);
    vsip_cvview_f *z = vsip_cvcreate_f(8, 0);
    vsip_fir_f *fir = vsip_fir_create_f(four, VSIP_NONSYM, 8, 2, VSIP_STATE_SAVE, 0, 0);
    vsip_rcfir_f *mixed = vsip_rcfir_create_f(four, VSIP_NONSYM, 8, 1, VSIP_STATE_SAVE, 0, 0);
    vsip_conv1d_f *convolution = vsip_conv1d_create_f(four, VSIP_NONSYM, 8, 1, VSIP_SUPPORT_MIN, 0, 0);
    vsip_corr1d_f *correlation = vsip_corr1d_create_f(4, 8, VSIP_SUPPORT_SAME, 0, 0);

    MISUSE("vsip_fir_create_f: `kernel` is NULL", vsip_fir_create_f(NULL, 0, 8, 1, 1, 0, 0));
    MISUSE("vsip_fir_create_f: no vsip_symmetry", vsip_fir_create_f(four, 3, 8, 1, 1, 0, 0));
    MISUSE("vsip_fir_create_f: no vsip_obj_state", vsip_fir_create_f(four, 0, 8, 1, 0, 0, 0));
    MISUSE("vsip_fir_create_f: `decimation` cannot be 0", vsip_fir_create_f(four, 0, 8, 0, 1, 0, 0));
    MISUSE("vsip_fir_create_f: only 4 taps", vsip_fir_create_f(four, 0, 8, 5, 1, 0, 0));
    MISUSE("vsip_fir_create_f: 8 taps need a `length` of at least 7", vsip_fir_create_f(four, 2, 6, 1, 1, 0, 0));
    MISUSE("vsip_fir_create_f: `length` must be from 1", vsip_fir_create_f(one, 0, 0, 1, 1, 0, 0));
    MISUSE("vsip_fir_create_f: `length` must be from 1", vsip_fir_create_f(one, 0, ULONG_MAX, 1, 1, 0, 0));
    MISUSE("vsip_fir_create_f: an int cannot count", vsip_fir_create_f(one, 0, 1ul << 31, 1, 1, 0, 0));
    MISUSE("vsip_firflt_f: `x` has 4 elements, and needs 8", vsip_firflt_f(fir, four, four));
    MISUSE("vsip_firflt_f: `y` has 8 elements, and needs 4", vsip_firflt_f(fir, eight, eight));
    MISUSE("vsip_cfirflt_f: does not point to a vsip_cfir_f", vsip_cfirflt_f((vsip_cfir_f *)mixed, z, z));
    MISUSE("vsip_fir_reset_f: has been destroyed", vsip_fir_destroy_f(fir), vsip_fir_reset_f(fir));
    MISUSE("vsip_fir_getattr_f: `attributes` is NULL", vsip_fir_getattr_f(fir, NULL));

    MISUSE("vsip_conv1d_create_f: 7 taps need a `length`", vsip_conv1d_create_f(four, 1, 6, 1, 0, 0, 0));
    MISUSE("vsip_conv1d_create_f: `decimation` cannot be 0", vsip_conv1d_create_f(four, 0, 8, 0, 0, 0, 0));
    MISUSE("vsip_conv1d_create_f: `decimation` must be below", vsip_conv1d_create_f(four, 0, 8, -1, 0, 0, 0));
    MISUSE("vsip_conv1d_create_f: `length` must be from 1", vsip_conv1d_create_f(four, 0, -1, 1, 0, 0, 0));
    MISUSE("vsip_conv1d_create_f: no vsip_support_region", vsip_conv1d_create_f(four, 0, 8, 1, 3, 0, 0));
    MISUSE("vsip_convolve1d_f: `x` has 4 elements, and needs 8", vsip_convolve1d_f(convolution, four, four));
    MISUSE("vsip_convolve1d_f: `result` has 1 elements, and needs 5", vsip_convolve1d_f(convolution, eight, one));

    MISUSE("vsip_corr1d_create_f: which is 8, not 0", vsip_corr1d_create_f(0, 8, 0, 0, 0));
    MISUSE("vsip_ccorr1d_create_f: which is 8, not 9", vsip_ccorr1d_create_f(9, 8, 0, 0, 0));
    MISUSE("vsip_corr1d_create_f: `length` must be from 1", vsip_corr1d_create_f(4, ULONG_MAX, 0, 0, 0));
    MISUSE("vsip_correlate1d_f: no vsip_bias", vsip_correlate1d_f(correlation, 2, four, eight, eight));
    MISUSE("vsip_correlate1d_f: `reference` has 1 elements", vsip_correlate1d_f(correlation, 0, one, eight, eight));
    MISUSE("vsip_correlate1d_f: `x` has 4 elements", vsip_correlate1d_f(correlation, 0, four, four, eight));
    MISUSE("vsip_correlate1d_f: `result` has 4 elements", vsip_correlate1d_f(correlation, 0, four, eight, four));

    vsip_mview_f *a = vsip_mcreate_f(2, 2, VSIP_ROW, 0), *b = vsip_mcreate_f(2, 3, VSIP_ROW, 0);
    vsip_conv2d_f *plane = vsip_conv2d_create_f(a, VSIP_NONSYM, 2, 3, 1, VSIP_SUPPORT_SAME, 0, 0);
    vsip_corr2d_f *lags = vsip_corr2d_create_f(2, 2, 2, 3, VSIP_SUPPORT_SAME, 0, 0);
    MISUSE("vsip_cconvolve1d_f: does not point to a vsip_cconv1d_f", vsip_cconvolve1d_f((void *)convolution, z, z));
    MISUSE("vsip_conv2d_create_f: 5 taps need", vsip_conv2d_create_f(b, 1, 3, 4, 1, 0, 0, 0));
    MISUSE("vsip_conv2d_create_f: `decimation` cannot be 0", vsip_conv2d_create_f(a, 0, 3, 4, 0, 0, 0, 0));
    MISUSE("vsip_convolve2d_f: `x` has 2 x 2 elements, and needs 2 x 3", vsip_convolve2d_f(plane, a, b));
    MISUSE("vsip_convolve2d_f: `result` has 2 x 2 elements, and needs 2 x 3", vsip_convolve2d_f(plane, b, a));
    MISUSE("vsip_corr2d_create_f: which is 3, not 4", vsip_corr2d_create_f(2, 4, 2, 3, 0, 0, 0));
    MISUSE("vsip_correlate2d_f: `reference` has 2 x 3 elements", vsip_correlate2d_f(lags, 0, b, b, b));
    MISUSE("vsip_correlate2d_f: `result` has 2 x 2 elements", vsip_correlate2d_f(lags, 0, a, b, a));

    vsip_iir_f *iir = vsip_iir_create_f(b, a, 8, VSIP_STATE_SAVE, 0, 0);
    MISUSE("vsip_iir_create_f: `b` has 2 columns, and needs 3", vsip_iir_create_f(a, a, 8, 1, 0, 0));
    MISUSE("vsip_iir_create_f: `a` has 2 x 3 elements, and needs 2 x 2", vsip_iir_create_f(b, b, 8, 1, 0, 0));
    MISUSE("vsip_iir_create_f: `length` must be from 1", vsip_iir_create_f(b, a, 0, 1, 0, 0));
    MISUSE("vsip_iirflt_f: `x` has 4 elements, and needs 8", vsip_iirflt_f(iir, four, eight));
    MISUSE("vsip_iirflt_f: `y` has 4 elements, and needs 8", vsip_iirflt_f(iir, eight, four));
    return 0;
}
