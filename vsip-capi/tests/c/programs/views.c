/* types: f d i li si uc bl vi mi ti cf cd ci */
/* Vectors, matrices and tensors as descriptions of a block, checked against its elements one by one. */

#include "check.h"

enum { SIZE = 120 };

static T(block) *block;
static T(vview) *all;

/* Whether `x` is what was put at `place` of the block. */
static int is_at(T(scalar) x, vsip_offset place)
{
    return MY(number)(x) == get(all, place);
}

static T(scalar) other_than(T(scalar) x)
{
    return MY(scalar)(MY(number)(x) == 0 ? 1 : 0);
}

static void check_vector(T(vview) *v, vsip_offset offset, vsip_stride stride, vsip_length length)
{
    T(vattr) attributes;
    T(vgetattrib)(v, &attributes);
    CHECK(attributes.offset == offset && attributes.stride == stride && attributes.length == length);
    CHECK(T(vgetoffset)(v) == offset && T(vgetstride)(v) == stride && T(vgetlength)(v) == length);
    CHECK(attributes.block == block && T(vgetblock)(v) == block);
    EACH(k, length) {
        CHECK(is_at(T(vget)(v, k), offset + k * stride));
        T(scalar) changed = other_than(T(vget)(v, k));
        T(vput)(v, k, changed);
        CHECK(is_at(changed, offset + k * stride));
        T(vput)(v, k, other_than(changed));
    }
    CHECK(T(vdestroy)(v) == block);
}

static void vectors(void)
{
    T(vview) *v = T(vbind)(block, 50, -3, 9);
    check_vector(T(vcloneview)(v), 50, -3, 9);
    check_vector(T(vsubview)(v, 2, 4), 44, -3, 4);
    check_vector(T(vbind)(block, 7, 0, 3), 7, 0, 3);
    /* The layout may be outside the block until it is used. */
    CHECK(T(vputlength)(v, 30) == v && T(vputstride)(v, 2) == v && T(vputoffset)(v, 1) == v);
    check_vector(T(vcloneview)(v), 1, 2, 30);
    CHECK(T(vputattrib)(v, &(T(vattr)){4, 5, 6, NULL}) == v);
    check_vector(v, 4, 5, 6);

    v = T(vcreate)(3, VSIP_MEM_RDONLY);
    CHECK(T(vgetstride)(v) == 1 && T(vgetoffset)(v) == 0 && T(vgetlength)(v) == 3 && get(v, 2) == 0);
    T(valldestroy)(v);
    CHECK(T(vcreate)(ULONG_MAX, VSIP_MEM_NONE) == NULL && T(vcreate)(1ul << 50, VSIP_MEM_NONE) == NULL);
    CHECK(T(vdestroy)(NULL) == NULL);
    T(valldestroy)(NULL);
}

#if !defined TYPE_vi && !defined TYPE_mi && !defined TYPE_ti
static void check_matrix(T(mview) *a, vsip_offset offset, vsip_stride down, vsip_length rows,
                         vsip_stride across, vsip_length columns)
{
    T(mattr) attributes;
    T(mgetattrib)(a, &attributes);
    CHECK(attributes.offset == offset && attributes.col_stride == down && attributes.col_length == rows);
    CHECK(attributes.row_stride == across && attributes.row_length == columns && attributes.block == block);
    CHECK(T(mgetoffset)(a) == offset && T(mgetcolstride)(a) == down && T(mgetcollength)(a) == rows);
    CHECK(T(mgetrowstride)(a) == across && T(mgetrowlength)(a) == columns && T(mgetblock)(a) == block);
    EACH(j, columns) EACH(k, rows) {
        CHECK(is_at(T(mget)(a, k, j), offset + k * down + j * across));
        T(scalar) changed = other_than(T(mget)(a, k, j));
        T(mput)(a, k, j, changed);
        CHECK(is_at(changed, offset + k * down + j * across));
    }
    CHECK(T(mdestroy)(a) == block);
}

static void matrices(void)
{
    T(mview) *a = T(mbind)(block, 20, 11, 3, -2, 5);
    check_matrix(T(mcloneview)(a), 20, 11, 3, -2, 5);
    check_matrix(T(mtransview)(a), 20, -2, 5, 11, 3);
    check_matrix(T(msubview)(a, 1, 2, 2, 3), 27, 11, 2, -2, 3);
    check_vector(T(mrowview)(a, 2), 42, -2, 5);
    check_vector(T(mcolview)(a, 4), 12, 11, 3);
    check_vector(T(mdiagview)(a, 0), 20, 9, 3);
    check_vector(T(mdiagview)(a, 3), 14, 9, 2);
    check_vector(T(mdiagview)(a, -1), 31, 9, 2);
    CHECK(T(mputoffset)(a, 3) == a && T(mputcolstride)(a, 1) == a && T(mputcollength)(a, 4) == a);
    CHECK(T(mputrowstride)(a, 7) == a && T(mputrowlength)(a, 2) == a);
    check_matrix(T(mcloneview)(a), 3, 1, 4, 7, 2);
    CHECK(T(mputattrib)(a, &(T(mattr)){1, 2, 3, 10, 4, NULL}) == a);
    check_matrix(a, 1, 10, 4, 2, 3);

    EACH(by_columns, 2) {
        a = T(mcreate)(2, 3, by_columns ? VSIP_COL : VSIP_ROW, VSIP_MEM_NONE);
        CHECK(T(mgetcollength)(a) == 2 && T(mgetrowlength)(a) == 3 && get(a, 5) == 0);
        CHECK(T(mgetcolstride)(a) == (by_columns ? 1 : 3) && T(mgetrowstride)(a) == (by_columns ? 2 : 1));
        T(malldestroy)(a);
    }
    CHECK(T(mcreate)(1ul << 32, 1ul << 32, VSIP_ROW, VSIP_MEM_NONE) == NULL);
}

static void check_tensor(T(tview) *t, vsip_offset offset, const long *strides, const unsigned long *lengths)
{
    T(tattr) is;
    T(tgetattrib)(t, &is);
    CHECK(is.offset == offset && T(tgetoffset)(t) == offset && is.block == block && T(tgetblock)(t) == block);
    CHECK(is.z_stride == strides[0] && is.y_stride == strides[1] && is.x_stride == strides[2]);
    CHECK(is.z_length == lengths[0] && is.y_length == lengths[1] && is.x_length == lengths[2]);
    CHECK(T(tgetzstride)(t) == strides[0] && T(tgetystride)(t) == strides[1] && T(tgetxstride)(t) == strides[2]);
    CHECK(T(tgetzlength)(t) == lengths[0] && T(tgetylength)(t) == lengths[1] && T(tgetxlength)(t) == lengths[2]);
    EACH(z, lengths[0]) EACH(y, lengths[1]) EACH(x, lengths[2]) {
        vsip_offset place = offset + z * strides[0] + y * strides[1] + x * strides[2];
        CHECK(is_at(T(tget)(t, z, y, x), place));
        T(scalar) changed = other_than(T(tget)(t, z, y, x));
        T(tput)(t, z, y, x, changed);
        CHECK(is_at(changed, place));
    }
    CHECK(T(tdestroy)(t) == block);
}

#define STRIDES (const long[])
#define LENGTHS (const unsigned long[])

static void tensors(void)
{
    T(tview) *t = T(tbind)(block, 30, 40, 2, -10, 3, 2, 4);
    check_tensor(T(tcloneview)(t), 30, STRIDES{40, -10, 2}, LENGTHS{2, 3, 4});
    check_tensor(T(tsubview)(t, 1, 1, 2, 1, 2, 2), 64, STRIDES{40, -10, 2}, LENGTHS{1, 2, 2});
    check_tensor(T(ttransview)(t, VSIP_TTRANS_NOP), 30, STRIDES{40, -10, 2}, LENGTHS{2, 3, 4});
    check_tensor(T(ttransview)(t, VSIP_TTRANS_YX), 30, STRIDES{40, 2, -10}, LENGTHS{2, 4, 3});
    check_tensor(T(ttransview)(t, VSIP_TTRANS_ZY), 30, STRIDES{-10, 40, 2}, LENGTHS{3, 2, 4});
    check_tensor(T(ttransview)(t, VSIP_TTRANS_ZX), 30, STRIDES{2, -10, 40}, LENGTHS{4, 3, 2});
    /* The standard has new[h, i, j] = old[i, j, h], and then old[j, h, i]. */
    check_tensor(T(ttransview)(t, VSIP_TTRANS_YXZY), 30, STRIDES{2, 40, -10}, LENGTHS{4, 2, 3});
    check_tensor(T(ttransview)(t, VSIP_TTRANS_YXZX), 30, STRIDES{-10, 2, 40}, LENGTHS{3, 4, 2});
    check_matrix(T(tmatrixview)(t, VSIP_TMYX, 1), 70, -10, 3, 2, 4);
    check_matrix(T(tmatrixview)(t, VSIP_TMZX, 2), 10, 40, 2, 2, 4);
    check_matrix(T(tmatrixview)(t, VSIP_TMZY, 3), 36, 40, 2, -10, 3);
    check_vector(T(tvectview)(t, VSIP_TVX, 1, 2), 50, 2, 4);
    check_vector(T(tvectview)(t, VSIP_TVY, 1, 3), 76, -10, 3);
    check_vector(T(tvectview)(t, VSIP_TVZ, 2, 1), 12, 40, 2);
    CHECK(T(tputzstride)(t, 1) == t && T(tputystride)(t, 5) == t && T(tputxstride)(t, 20) == t);
    CHECK(T(tputzlength)(t, 5) == t && T(tputylength)(t, 4) == t && T(tputxlength)(t, 3) == t);
    CHECK(T(tputoffset)(t, 2) == t);
    check_tensor(T(tcloneview)(t), 2, STRIDES{1, 5, 20}, LENGTHS{5, 4, 3});
    CHECK(T(tputattrib)(t, &(T(tattr)){1, 2, 30, 3, 7, 4, 1, NULL}) == t);
    check_tensor(t, 1, STRIDES{30, 7, 1}, LENGTHS{2, 3, 4});

    EACH(leading, 2) {
        t = T(tcreate)(2, 3, 4, leading ? VSIP_LEADING : VSIP_TRAILING, VSIP_MEM_NONE);
        CHECK(T(tgetzlength)(t) == 2 && T(tgetylength)(t) == 3 && T(tgetxlength)(t) == 4);
        CHECK(T(tgetzstride)(t) == (leading ? 1 : 12) && T(tgetystride)(t) == (leading ? 2 : 4));
        CHECK(T(tgetxstride)(t) == (leading ? 6 : 1));
        T(talldestroy)(t);
    }
}
#endif

#if IS_COMPLEX
/* Each part is read and written through views of every rank. */
static void parts(void)
{
    C(vview) *v = C(vbind)(block, 9, -2, 4);
    C(mview) *a = C(mbind)(block, 10, 7, 2, 2, 3);
    C(tview) *t = C(tbind)(block, 40, 20, 2, 5, 3, 1, 4);
    R(vview) *v_re = R(vrealview)(v), *v_im = R(vimagview)(v);
    R(mview) *a_re = R(mrealview)(a), *a_im = R(mimagview)(a);
    R(tview) *t_re = R(trealview)(t), *t_im = R(timagview)(t);
    put(all, 5, 1 + 2 * I), put(all, 19, 3 + 4 * I), put(all, 73, 5 + 6 * I);
    CHECK(R(vget)(v_re, 2) == 1 && R(vget)(v_im, 2) == 2 && R(mget)(a_re, 1, 1) == 3);
    CHECK(R(mget)(a_im, 1, 1) == 4 && R(tget)(t_re, 1, 2, 3) == 5 && R(tget)(t_im, 1, 2, 3) == 6);
    R(vput)(v_im, 2, -7), R(mput)(a_re, 1, 1, -8), R(tput)(t_im, 1, 2, 3, -9);
    CHECK(get(all, 5) == 1 - 7 * I && get(all, 19) == -8 + 4 * I && get(all, 73) == 5 - 9 * I);

    number before[4];
    copy_out(v, before);
    R(vadd)(v_re, v_im, v_im);
    R(vmul)(v_im, v_im, v_re);
    EACH(k, 4) {
        R(scalar) sum = (R(scalar))creal(before[k]) + (R(scalar))cimag(before[k]);
        EQUAL(get(v, k), CMPLX(sum * sum, sum));
    }

    /* A derived block is no program's to take. */
    R(block) *derived = R(vgetblock)(v_re);
    CHECK(derived == R(mgetblock)(a_re) && derived != R(vgetblock)(v_im));
    CHECK(R(blockrelease)(derived, VSIP_TRUE) == NULL && R(blockfind)(derived) == NULL);
    CHECK(R(blockadmit)(derived, VSIP_TRUE) != 0);

    /* Destroying it does nothing, however often. */
    number kept = get(all, 73);
    R(blockdestroy)(derived), R(valldestroy)(v_re), R(valldestroy)(v_im), R(malldestroy)(a_re);
    EQUAL(CMPLX(R(tget)(t_re, 1, 2, 3), R(tget)(t_im, 1, 2, 3)), kept);
    R(mdestroy)(a_im), R(talldestroy)(t_re), R(tdestroy)(t_im);
    EQUAL(get(all, 73), kept);
    C(vdestroy)(v), C(mdestroy)(a), C(tdestroy)(t);
}
#endif

static void refill(void)
{
    fill(all, 0, 100);
#ifdef TYPE_bl
    fill(all, 0, 2);
#endif
}

int main(void)
{
    vsip_init(NULL);
    block = T(blockcreate)(SIZE, VSIP_MEM_NONE);
    all = T(vbind)(block, 0, 1, SIZE);
    refill(), vectors();
#if !defined TYPE_vi && !defined TYPE_mi && !defined TYPE_ti
    refill(), matrices();
    refill(), tensors();
#endif
#if IS_COMPLEX
    refill(), parts();
#endif
    T(blockdestroy)(T(vdestroy)(all));
    return finish();
}
