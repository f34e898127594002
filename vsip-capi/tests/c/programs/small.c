/* A small call has the same bits whether it is computed at once or by a kernel of the CPU. */

#include "check.h"

enum { SMALL = 46, LARGE = 1000, FIGURES = 6 };

/* Works on the first elements of a block of `size`, which decides where that lives. */
static void compute(vsip_length size, const float *given, vsip_length n, vsip_stride stride, float *figures)
{
    vsip_block_f *block = vsip_blockcreate_f(size, VSIP_MEM_NONE);
    vsip_vview_f *all = vsip_vbind_f(block, 0, 1, SMALL), *x = vsip_vbind_f(block, 0, stride, n);
    vsip_vview_f *y = vsip_vbind_f(block, SMALL - 1, -stride, n);
    vsip_vcopyfrom_user_f((float *)given, all);
    vsip_vsma_f(x, 0.3f, y, y), vsip_vsin_f(x, x), vsip_vhypot_f(x, y, x), vsip_vexpoavg_f(0.1f, x, y);
    figures[0] = vsip_vdot_f(x, y), figures[1] = vsip_vsumval_f(x), figures[2] = vsip_vmeanval_f(y);
    figures[3] = vsip_vsumsqval_f(y), figures[4] = vsip_vmeansqval_f(x), figures[5] = vsip_vmaxmgval_f(y, NULL);
    vsip_vcopyto_user_f(all, figures + FIGURES);
    vsip_vdestroy_f(x), vsip_vdestroy_f(y), vsip_valldestroy_f(all);
}

int main(void)
{
    vsip_init(NULL);
    for (vsip_stride stride = 1; stride <= 3; stride++)
        for (vsip_length n = 1; n * stride <= SMALL; n += 1 + n / 4) {
            float given[SMALL], small[FIGURES + SMALL], large[FIGURES + SMALL];
            vsip_ext_stats stats;
            EACH(k, SMALL) given[k] = creal(random_number(-4, 4));
            compute(SMALL, given, n, stride, small);
            compute(LARGE, given, n, stride, large);
            vsip_ext_getstats(&stats);
            /* A GPU has its own sines, and adds in its own order. */
            EACH(k, FIGURES + SMALL) CLOSE(small[k], large[k], stats.gpu_kernels ? 1e-3 : 0);
        }
    return finish();
}
