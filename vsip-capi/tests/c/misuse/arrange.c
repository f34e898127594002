#include "check.h"

static vsip_vview_f *v(vsip_length n) { return vsip_vcreate_f(n, VSIP_MEM_NONE); }
static vsip_mview_f *m(vsip_length r, vsip_length c) { return vsip_mcreate_f(r, c, VSIP_ROW, VSIP_MEM_NONE); }

static vsip_vview_vi *pair(vsip_index first, vsip_index second)
{
    vsip_vview_vi *indices = vsip_vcreate_vi(2, VSIP_MEM_NONE);
    vsip_vput_vi(indices, 0, first), vsip_vput_vi(indices, 1, second);
    return indices;
}

int main(int argc, char **argv)
{
    vsip_init(NULL);
    vsip_spline_f *spline = vsip_spline_create_f(4);
    vsip_permute *rows = vsip_mpermute_create_f(2, 3, VSIP_ROW), *columns = vsip_mpermute_create_f(2, 3, VSIP_COL);

    MISUSE("vsip_vinterp_linear_f: `x0` has 3 places, and `y0` has samples for 1",
           vsip_vinterp_linear_f(v(3), v(1), v(5), v(5)));
    MISUSE("vsip_vinterp_nearest_f: `result` has 4 elements, and needs 5",
           vsip_vinterp_nearest_f(v(3), v(3), v(5), v(4)));
    MISUSE("vsip_minterp_linear_f: `x0` has 3 places, and `y0` has samples for 2",
           vsip_minterp_linear_f(v(3), m(2, 3), VSIP_COL, v(5), m(5, 3)));
    MISUSE("vsip_minterp_nearest_f: needs 2 x 5", vsip_minterp_nearest_f(v(3), m(2, 3), VSIP_ROW, v(5), m(5, 2)));
    MISUSE("vsip_spline_create_f: must be 3 or more", vsip_spline_create_f(2));
    MISUSE("vsip_vinterp_spline_f: `spline` is NULL", vsip_vinterp_spline_f(v(3), v(3), NULL, v(5), v(5)));
    MISUSE("vsip_vinterp_spline_f: was created for 4", vsip_vinterp_spline_f(v(5), v(5), spline, v(2), v(2)));
    MISUSE("vsip_minterp_spline_f: was created for 4",
           vsip_minterp_spline_f(v(5), m(2, 5), spline, VSIP_ROW, v(3), m(2, 3)));

    MISUSE("vsip_mpermute_create_f: cannot have 0 x 3 elements", vsip_mpermute_create_f(0, 3, VSIP_ROW));
    MISUSE("vsip_mpermute_create_f: `major`", vsip_mpermute_create_f(2, 3, 4));
    MISUSE("vsip_permute_init: `order` has 2 elements, and needs 3", vsip_permute_init(columns, pair(0, 1)));
    MISUSE("vsip_permute_init: it lacks 0", vsip_permute_init(rows, pair(1, 1)));
    MISUSE("vsip_permute_init: it lacks 1", vsip_permute_init(rows, pair(0, ULONG_MAX)));
    MISUSE("vsip_mpermute_f: has not been through vsip_permute_init", vsip_mpermute_f(m(2, 3), rows, m(2, 3)));
    vsip_permute_init(rows, pair(1, 0));
    MISUSE("vsip_mpermute_f: `a` has 2 x 4 elements, and needs 2 x 3", vsip_mpermute_f(m(2, 4), rows, m(2, 4)));
    MISUSE("vsip_mpermute_f: `result` has 3 x 2 elements", vsip_mpermute_f(m(2, 3), rows, m(3, 2)));
    MISUSE("vsip_mpermute_once_f: `order` has 2 elements, and needs 3",
           vsip_mpermute_once_f(m(2, 3), VSIP_COL, pair(0, 1), m(2, 2)));
    MISUSE("vsip_mpermute_once_f: index 2, at position 1", vsip_mpermute_once_f(m(2, 3), VSIP_ROW, pair(0, 2), m(2, 3)));

    MISUSE("vsip_vsortip_f: `a` has 3 elements, and `indices` has 2",
           vsip_vsortip_f(v(3), VSIP_SORT_BYVALUE, VSIP_SORT_ASCENDING, VSIP_TRUE, pair(0, 1)));
    MISUSE("vsip_vsortip_f: `mode`", vsip_vsortip_f(v(3), 2, VSIP_SORT_ASCENDING, VSIP_TRUE, NULL));
    MISUSE("vsip_vsortip_f: `direction`", vsip_vsortip_f(v(3), VSIP_SORT_BYVALUE, 2, VSIP_TRUE, NULL));
    return 0;
}
