/* A block that a call has filled with a rearrangement of another is its own: writes reach it, and not its source. */

#include "check.h"

/* Writes one element of `copy`, and then a row. Its last element should stay `last`. */
static void write_to(vsip_mview_f *copy, double last)
{
    vsip_vview_f *row = vsip_mrowview_f(copy, 1);
    vsip_mput_f(copy, 0, 0, -1);
    vsip_vramp_f(-2, 0, row);
    CHECK(vsip_mget_f(copy, 0, 0) == -1 && vsip_mget_f(copy, 1, 1) == -2);
    CLOSE(fabs(vsip_mget_f(copy, vsip_mgetcollength_f(copy) - 1, vsip_mgetrowlength_f(copy) - 1)), last, 1e-5);
    vsip_vdestroy_f(row);
}

static void each_copy_is_writable(vsip_length n)
{
    vsip_mview_f *a = vsip_mcreate_f(n, n, VSIP_ROW, 0), *b = vsip_mcreate_f(n, n, VSIP_ROW, 0);
    vsip_cmview_f *pairs = vsip_cmcreate_f(n, n, VSIP_ROW, 0);
    EACH(k, n) vsip_mput_f(a, k, k, n - k + 1), vsip_cmput_f(pairs, k, k, vsip_cmplx_f(3, 4));
    vsip_mtrans_f(a, b), write_to(b, 2);
    vsip_gems_f(1, a, VSIP_MAT_TRANS, 0, b), write_to(b, 2);
    vsip_mreal_f(pairs, b), write_to(b, 3);
    CHECK(vsip_mget_f(a, 0, 0) == n + 1 && vsip_mget_f(a, 1, 1) == n && vsip_cmget_f(pairs, 0, 0).r == 3);

    vsip_sv_f *svd = vsip_svd_create_f(n, n, VSIP_SVD_UVFULL, VSIP_SVD_UVFULL);
    vsip_vview_f *values = vsip_vcreate_f(n, 0);
    CHECK(vsip_svd_f(svd, a, values) == 0);
    EACH(pass, 2) vsip_svdmatu_f(svd, 0, n - 1, b), write_to(b, 1), vsip_svdmatv_f(svd, 0, n - 1, b), write_to(b, 1);
    vsip_svd_destroy_f(svd), drop(values), drop(pairs), drop(a), drop(b);
}

int main(int argc, char **argv)
{
    vsip_init(NULL);
    each_copy_is_writable(4);
    if (argc == 1 || strcmp(argv[1], "--brief") != 0) each_copy_is_writable(65);
    return finish();
}
