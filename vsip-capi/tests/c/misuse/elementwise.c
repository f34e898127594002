#include "check.h"

static vsip_bool is_less(vsip_scalar_f a, vsip_scalar_f b) { return a < b; }
static void clear(vsip_scalar_f *p[], vsip_length m, vsip_scalar_vi index) { *p[m] = 0 * index; }

int main(int argc, char **argv)
{
    float radius;
    vsip_init(NULL);
    vsip_vview_f *v = vector_f(8), *three = vector_f(3), *one = vector_f(1);
    vsip_cvview_f *z = vector_cf(8);
    vsip_mview_f *a = matrix_f(2, 3), *tall = matrix_f(3, 2);
    vsip_vview_bl *truths = vector_bl(8);
    vsip_mview_bl *mask = matrix_bl(2, 3);
    vsip_vview_vi *index = vector_vi(3);
    vsip_vview_mi *pairs = vector_mi(3);
    fill(truths, 1, 2);
    fill(mask, 1, 2);
    EACH(k, 3) put(index, k, k), put(pairs, k, CMPLX(1, k));

    MISUSE("vsip_vsin_f: `a` has 8 elements, and `result` has 3", vsip_vsin_f(v, three));
    MISUSE("vsip_vma_f: `a` has 8 elements, and `c` has 1", vsip_vma_f(v, v, one, v));
    MISUSE("vsip_rcvmul_f: `a` has 1 elements, and `b` has 8", vsip_rcvmul_f(one, z, z));
    MISUSE("vsip_vexpoavg_f: `b` has 1 elements, and `c` has 8", vsip_vexpoavg_f(0.5, one, v));
    MISUSE("vsip_vlgt_f: `a` has 3 elements, and `result` has 8", vsip_vlgt_f(three, three, truths));
    MISUSE("vsip_vpolar_f: `a` has 8 elements, and `angle` has 3", vsip_vpolar_f(z, v, three));
    MISUSE("vsip_vmodulate_f: `a` has 3 elements, and `result` has 8", vsip_vmodulate_f(three, 1, 0, z));
    MISUSE("vsip_mcopy_f_f: 2 x 3 elements, and `result` has 3 x 2", vsip_mcopy_f_f(a, tall));
    MISUSE("vsip_vswap_f: `a` has 8 elements, and `b` has 3", vsip_vswap_f(v, three));
    MISUSE("vsip_vfill_f: `result` is NULL", vsip_vfill_f(0, NULL));
    MISUSE("vsip_vramp_f: outside its block", vsip_vramp_f(0, 1, vsip_vputlength_f(v, ULONG_MAX)));
    MISUSE("vsip_vmaxval_f: `a` is NULL", vsip_vmaxval_f(NULL, NULL));

    MISUSE("vsip_vmmul_f: `a` has 1 elements, and the rows of `b` have 3", vsip_vmmul_f(one, a, VSIP_ROW, a));
    MISUSE("vsip_vmmul_f: the columns of `b` have 2", vsip_vmmul_f(three, a, VSIP_COL, a));
    MISUSE("vsip_vmmul_f: `result` has 3 x 2 elements, and needs 2 x 3", vsip_vmmul_f(three, a, VSIP_ROW, tall));
    MISUSE("vsip_vmmul_f: which is no vsip_major", vsip_vmmul_f(three, a, 7, a));
    MISUSE("vsip_mcumsum_f: which is no vsip_major", vsip_mcumsum_f(a, 7, a));

    MISUSE("vsip_vgather_f: `y` has 8 elements, and needs 3", vsip_vgather_f(v, index, v));
    MISUSE("vsip_vscatter_f: `x` has 1 elements, and needs 3", vsip_vscatter_f(one, v, index));
    MISUSE("vsip_vgather_f: element 1 of `index` is [8], which is outside a view of 8",
           put(index, 1, 8), vsip_vgather_f(v, index, three));
    MISUSE("vsip_vscatter_f: element 2 of `index` is [18446744073709551615]",
           vsip_vput_vi(index, 2, -1), vsip_vscatter_f(three, v, index));
    MISUSE("vsip_mgather_f: element 0 of `index` is [0, 3], which is outside a view of 2 x 3",
           put(pairs, 0, CMPLX(0, 3)), vsip_mgather_f(a, pairs, three));
    MISUSE("vsip_mscatter_f: element 2 of `index` is [2, 0]",
           put(pairs, 2, CMPLX(2, 0)), vsip_mscatter_f(three, a, pairs));
    MISUSE("vsip_mscatter_f: element 1 of `index` is [18446744073709551615, 0]",
           vsip_vput_mi(pairs, 1, vsip_matindex(-1, 0)), vsip_mscatter_f(three, a, pairs));

    MISUSE("vsip_vindexbool: `index` has 3 elements, and 8 of `b` are true", vsip_vindexbool(truths, index));
    MISUSE("vsip_mindexbool: `index` has 3 elements, and 6 of `b` are true", vsip_mindexbool(mask, pairs));
    MISUSE("vsip_vfirst_f: `test` is NULL", vsip_vfirst_f(0, NULL, v, v));
    MISUSE("vsip_vfirst_f: `x` has 8 elements, and `y` has 3", vsip_vfirst_f(0, is_less, v, three));

    vsip_tview_f *t = tensor_f(2, 3, 4);
    vsip_vview_ti *triples = vector_ti(3);
    MISUSE("vsip_tcopy_f_i: 2 x 3 x 4 elements, and `result` has 4 x 3 x 2", vsip_tcopy_f_i(t, tensor_i(4, 3, 2)));
    MISUSE("vsip_tgather_f: element 1 of `index` is [1, 3, 0], which is outside a view of 2 x 3 x 4",
           vsip_vput_ti(triples, 1, vsip_tenindex(1, 3, 0)), vsip_tgather_f(t, triples, three));
    MISUSE("vsip_tscatter_f: element 2 of `index`",
           vsip_vput_ti(triples, 2, vsip_tenindex(0, 1ul << 35, 0)), vsip_tscatter_f(three, triples, t));
    MISUSE("vsip_tscatter_f: `x` has 8 elements, and needs 3", vsip_tscatter_f(v, triples, t));

    const vsip_vview_f *views[] = {v, v, three}, *with_null[] = {v, NULL};
    MISUSE("vsip_vunary_f: `function` is NULL", vsip_vunary_f(NULL, v, v));
    MISUSE("vsip_vunary_f: `x` has 8 elements, and `result` has 3", vsip_vunary_f(fabsf, v, three));
    MISUSE("vsip_mbinary_f: and `y` has 3 x 2", vsip_mbinary_f(fmaxf, a, tall, a));
    MISUSE("vsip_vmary_f: `views` is NULL", vsip_vmary_f(clear, NULL, 1));
    MISUSE("vsip_vmary_f: `views` is NULL", vsip_vmary_f(clear, with_null, 1));
    MISUSE("vsip_vmary_f: `m` cannot be 0", vsip_vmary_f(clear, views, 0));
    MISUSE("vsip_vserialmary_f: `views` has 3 elements, and needs 8", vsip_vserialmary_f(clear, views, 2));

    MISUSE("vsip_CMPLX_f: `result` is NULL", vsip_CMPLX_f(1, 2, NULL));
    MISUSE("vsip_polar_f: `angle` is NULL", vsip_polar_f(vsip_cmplx_f(1, 2), &radius, NULL));
    return 0;
}
