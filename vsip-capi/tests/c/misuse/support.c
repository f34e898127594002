#include "check.h"

int main(int argc, char **argv)
{
    float data[4] = {0};
    vsip_init(NULL);
    vsip_block_f *block = vsip_blockcreate_f(8, VSIP_MEM_NONE);
    vsip_vview_f *v = vsip_vbind_f(block, 0, 1, 8), *one = vsip_vcreate_f(1, VSIP_MEM_NONE);
    vsip_vview_f *bound = vsip_vbind_f(vsip_blockbind_f(data, 4, VSIP_MEM_NONE), 0, 1, 4);
    vsip_mview_f *a = vsip_mcreate_f(2, 3, VSIP_ROW, VSIP_MEM_NONE);
    vsip_tview_f *t = vsip_tcreate_f(2, 3, 4, VSIP_TRAILING, VSIP_MEM_NONE);
    vsip_cvview_f *z = vsip_cvcreate_f(8, VSIP_MEM_NONE);
    vsip_vview_f *re = vsip_vrealview_f(z);

    MISUSE("vsip_vadd_f: `b` is NULL", vsip_vadd_f(v, NULL, v));
    MISUSE("vsip_vadd_f: `result` is NULL", vsip_vadd_f(v, v, NULL));
    MISUSE("vsip_vget_f: `view` is NULL", vsip_vget_f(NULL, 0));
    MISUSE("vsip_vgetattrib_f: `attributes` is NULL", vsip_vgetattrib_f(v, NULL));
    MISUSE("vsip_vputattrib_f: `attributes` is NULL", vsip_vputattrib_f(v, NULL));
    MISUSE("vsip_vbind_f: `block` is NULL", vsip_vbind_f(NULL, 0, 1, 1));
    MISUSE("vsip_vcopyto_user_f: is NULL", vsip_vcopyto_user_f(v, NULL));
    MISUSE("vsip_vcopyfrom_user_f: is NULL", vsip_vcopyfrom_user_f(NULL, v));
    MISUSE("vsip_vadd_f: does not point to a vsip_vview_f", vsip_vadd_f(v, (vsip_vview_f *)z, v));
    MISUSE("vsip_vadd_f: does not point to a vsip_vview_f", vsip_vadd_f(v, (vsip_vview_f *)data, v));

    MISUSE("vsip_vadd_f: `a` has 8 elements, and `b` has 1", vsip_vadd_f(v, one, v));
    MISUSE("vsip_vadd_f: `a` has 1 elements, and `result` has 8", vsip_vadd_f(one, one, v));
    MISUSE("vsip_madd_f: 2 x 3 elements, and `b` has 3 x 2", vsip_madd_f(a, vsip_mtransview_f(a), a));

    MISUSE("vsip_vbind_f: reach element 8 of 8", vsip_vbind_f(block, 1, 1, 8));
    MISUSE("vsip_vbind_f: reach element -1 of 8", vsip_vbind_f(block, 3, -1, 5));
    MISUSE("vsip_vbind_f: outside its block", vsip_vbind_f(block, 0, LONG_MIN, 3));
    MISUSE("vsip_vbind_f: outside its block", vsip_vbind_f(block, ULONG_MAX, 1, 2));
    MISUSE("vsip_mbind_f: outside its block", vsip_mbind_f(block, 0, 4, 2, 1, 5));
    MISUSE("vsip_tbind_f: outside its block",
           vsip_tbind_f(block, 0, LONG_MAX, ULONG_MAX, LONG_MAX, ULONG_MAX, LONG_MAX, ULONG_MAX));
    MISUSE("vsip_vsumval_f: outside its block", vsip_vsumval_f(vsip_vputoffset_f(v, 1)));
    MISUSE("vsip_vget_f: reach element 14 of 8", vsip_vget_f(vsip_vputstride_f(v, 2), 7));
    MISUSE("vsip_vput_f: index [8] is outside a view of 8", vsip_vput_f(v, 8, 0));
    MISUSE("vsip_mget_f: index [0, 3] is outside a view of 2 x 3", vsip_mget_f(a, 0, 3));
    MISUSE("vsip_tput_f: outside a view", vsip_tput_f(t, 2, 0, 0, 1));
    MISUSE("vsip_vsubview_f: outside a view of 8", vsip_vsubview_f(v, 4, 5));
    MISUSE("vsip_vsubview_f: outside a view of 8", vsip_vsubview_f(v, 1, ULONG_MAX));
    MISUSE("vsip_mrowview_f: outside a view", vsip_mrowview_f(a, 2));
    MISUSE("vsip_mdiagview_f: outside a view", vsip_mdiagview_f(a, -2));
    MISUSE("vsip_tmatrixview_f: outside a view", vsip_tmatrixview_f(t, VSIP_TMZX, 3));

    MISUSE("vsip_vcreate_f: cannot have 0 elements", vsip_vcreate_f(0, VSIP_MEM_NONE));
    MISUSE("vsip_vbind_f: cannot have 0 elements", vsip_vbind_f(block, 0, 1, 0));
    MISUSE("vsip_vsumval_f: cannot have 0 elements", vsip_vsumval_f(vsip_vputlength_f(v, 0)));
    MISUSE("vsip_mcreate_f: `major` is 7, which is no vsip_major", vsip_mcreate_f(1, 1, 7, VSIP_MEM_NONE));

    MISUSE("vsip_vsumval_f: released", vsip_vsumval_f(bound));
    vsip_block_f *askew = vsip_blockbind_f((float *)((char *)data + 1), 2, VSIP_MEM_NONE);
    MISUSE("vsip_vsumval_f: not aligned", vsip_blockadmit_f(askew, VSIP_FALSE), vsip_vsumval_f(vsip_vbind_f(askew, 0, 1, 2)));
    MISUSE("vsip_vput_f: released", vsip_vput_f(bound, 0, 1));
    MISUSE("vsip_vget_f: `view` has been destroyed", vsip_vdestroy_f(v), vsip_vget_f(v, 0));
    MISUSE("vsip_vdestroy_f: `view` has been destroyed", vsip_vdestroy_f(v), vsip_vdestroy_f(v));
    MISUSE("vsip_vget_f: block of a view has been destroyed", vsip_blockdestroy_f(block), vsip_vget_f(v, 0));
    MISUSE("vsip_valldestroy_f: has been destroyed", vsip_blockdestroy_f(block), vsip_valldestroy_f(v));
    MISUSE("vsip_vsumval_f: has been destroyed", vsip_cvalldestroy_f(z), vsip_vsumval_f(re));

    vsip_datalayout layout = {2, VSIP_STORAGE_FORMAT_ANY, VSIP_PACK_TYPE_ALIGNED_1024, VSIP_DIM_ORDER_MROW_MAJOR};
    vsip_dda_vdata_f *access = vsip_dda_vdatacreate_f(v, NULL, VSIP_DDA_SYNC_POLICY_INOUT, NULL);
    MISUSE("vsip_dda_mdatacreate_f: does not name each of 2 axes",
           layout.order.dim1 = 2, vsip_dda_mdatacreate_f(a, &layout, 1, NULL));
    MISUSE("vsip_dda_mdatacreate_f: no vsip_pack_type",
           layout.packing = 12, vsip_dda_mdatacreate_f(a, &layout, 1, NULL));
    MISUSE("vsip_dda_mrequired_buffer_size_f: no vsip_storage_format",
           layout.storage_format = 4, vsip_dda_mrequired_buffer_size_f(a, &layout, 1));
    MISUSE("vsip_dda_vdatacreate_f: released", vsip_dda_vdatacreate_f(bound, NULL, 1, NULL));
    MISUSE("vsip_dda_vsync_out_f: has been destroyed", vsip_valldestroy_f(v), vsip_dda_vsync_out_f(access));
    MISUSE("vsip_dda_vptr_f: has been destroyed", vsip_dda_vdatadestroy_f(access), vsip_dda_vptr_f(access));
    return 0;
}
