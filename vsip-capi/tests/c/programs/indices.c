/* types: f d cf cd ci i li si uc bl vi mi ti */

/* Gathers, scatters, swaps and searches. */

#include "by_element.h"

#if defined TYPE_bl || defined TYPE_ti || (IS_COMPLEX && !IS_FLOAT)
#define HAS_VECTORS 0
#else
#define HAS_VECTORS 1
#endif
#if IS_FLOAT || (defined TYPE_i && !IS_COMPLEX)
#define HAS_MATRICES 1
#else
#define HAS_MATRICES 0
#endif

#define INDICES_v(n) vector_vi(n)
#define INDICES_m(n) vector_mi(n)
#define INDICES_t(n) vector_ti(n)
#define INDEX_v(position) (position)
#define INDEX_m(position) CMPLX((position) / COLUMNS, (position) % COLUMNS)
#define INDEX_t(position)                                                                                 \
    number_ti(vsip_tenindex((position) / DEPTH / ROWS, (position) / DEPTH % ROWS, (position) % DEPTH))
#define SCATTERED_v (some, all, index)
#define SCATTERED_m (some, all, index)
#define SCATTERED_t (some, index, all)

/* Declares `all`, and `some` with an `index` to `positions` in it. The longer one has repeats. */
#define INDEXED(rank, n)                                                                                  \
    T(rank##view) *all = NEW_##rank(MY, 0);                                                               \
    T(vview) *some = MY(vector)(n);                                                                       \
    __auto_type index = INDICES_##rank(n);                                                                \
    vsip_index positions[n];                                                                              \
    EACH(k, n) positions[k] = k == 0 ? count(all) - 1 : uniform() * count(all);                           \
    EACH(k, n) put(index, k, INDEX_##rank(positions[k]));                                                 \
    DRAW(all, of_all);                                                                                    \
    DRAW(some, of_some)

#define GATHER(rank, n)                                                                                   \
    {                                                                                                     \
        INDEXED(rank, n);                                                                                 \
        T(rank##gather)(all, index, some);                                                                \
        copy_out(some, of_some);                                                                          \
        EACH(k, n) EQUAL(of_some[k], of_all[positions[k]]);                                               \
        drop(all), drop(some), drop(index);                                                               \
    }

#define SCATTER(rank, n)                                                                                  \
    {                                                                                                     \
        INDEXED(rank, n);                                                                                 \
        T(rank##scatter) SCATTERED_##rank;                                                                \
        EACH(k, n) of_all[positions[k]] = of_some[k];                                                     \
        EACH(k, count(all)) EQUAL(get(all, k), of_all[k]);                                                \
        drop(all), drop(some), drop(index);                                                               \
    }

#define SWAP(rank)                                                                                        \
    {                                                                                                     \
        T(rank##view) *x = NEW_##rank(MY, 0), *y = NEW_##rank(MY, 0);                                     \
        DRAW(x, a);                                                                                       \
        DRAW(y, b);                                                                                       \
        T(rank##swap)(x, y);                                                                              \
        EACH(k, count(x)) EQUAL(get(x, k), b[k]), EQUAL(get(y, k), a[k]);                                 \
        drop(x), drop(y);                                                                                 \
    }

static void gathers_and_scatters(UNUSED vsip_length n)
{
#if HAS_VECTORS
    GATHER(v, n)
    SCATTER(v, n)
#endif
#if HAS_MATRICES
    GATHER(m, n)
    SCATTER(m, n)
#endif
#if IS_FLOAT || defined TYPE_i || defined TYPE_bl
    EACH(round, 3) {
        GATHER(t, n)
        SCATTER(t, n)
    }
#endif
}

#if defined TYPE_ti
/* The tensor repeats four elements, so that each coordinate in turn can be large. */
static void large_coordinates(vsip_index large)
{
    vsip_vview_f *four = vsip_vcreate_f(4, VSIP_MEM_NONE), *one = vector_f(1);
    vsip_vview_ti *index = vector_ti(1), *copy = vector_ti(1);
    vsip_vput_ti(index, 0, vsip_tenindex(large, large - 1, large - 2));
    vsip_vcopy_ti_ti(index, copy);
    vsip_scalar_ti kept = vsip_vget_ti(copy, 0);
    CHECK(kept.z == large && kept.y == large - 1 && kept.x == large - 2);
    EACH(axis, 3) {
        vsip_index at[3] = {0, 0, 0}, stride[3] = {0, 0, 0};
        at[axis] = large, at[(axis + 1) % 3] = axis + 1, stride[(axis + 1) % 3] = 1;
        vsip_tview_f *t =
            vsip_tbind_f(vsip_vgetblock_f(four), 0, stride[0], at[0] + 1, stride[1], at[1] + 1, stride[2], at[2] + 1);
        vsip_vput_ti(index, 0, vsip_tenindex(at[0], at[1], at[2]));
        put(one, 0, 5 + axis);
        vsip_tscatter_f(one, index, t);
        vsip_tdestroy_f(t);
    }
    EACH(k, 4) EQUAL(get(four, k), k ? 4 + k : 0);
    drop(four), drop(one), drop(index), drop(copy);
}
#endif

#if IS_FLOAT
static void parts_of_one_matrix(void)
{
    T(mview) *x = MY(matrix)(ROWS, COLUMNS);
    T(vview) *top = T(mrowview)(x, 0), *middle = T(mrowview)(x, 1), *bottom = T(mrowview)(x, 2);
    vsip_vview_vi *backwards = vector_vi(COLUMNS);
    DRAW(x, a);
    vsip_vramp_vi(COLUMNS - 1, -1, backwards);
    T(vswap)(top, bottom), T(vswap)(top, top);
    T(vscatter)(middle, middle, backwards);
    EACH(k, COLUMNS) {
        EQUAL(get(top, k), a[2 * COLUMNS + k]), EQUAL(get(bottom, k), a[k]);
        EQUAL(get(middle, k), a[2 * COLUMNS - 1 - k]);
    }
    T(vdestroy)(top), T(vdestroy)(middle), T(vdestroy)(bottom), drop(x), drop(backwards);
}

/* By rows, by columns, and backwards. */
static void a_scatter_to_all_of_a_block(vsip_offset offset, vsip_stride down, vsip_stride along)
{
    T(block) *block = T(blockcreate)(ROWS * COLUMNS, VSIP_MEM_NONE);
    T(mview) *x = T(mbind)(block, offset, down, ROWS, along, COLUMNS);
    T(vview) *one = MY(vector)(1);
    vsip_vview_mi *index = vector_mi(1);
    DRAW(x, a);
    T(mneg)(x, x);
    put(one, 0, 500), put(index, 0, CMPLX(2, 1));
    T(mscatter)(one, x, index);
    T(mneg)(x, x);
    EACH(k, count(x)) EQUAL(get(x, k), k == 2 * COLUMNS + 1 ? -500 : a[k]);
    drop(x), drop(one), drop(index);
}

static void a_scatter_leaves_earlier_copies_alone(void)
{
    T(vview) *x = T(vcreate)(LENGTH, VSIP_MEM_NONE), *negated = MY(vector)(LENGTH), *one = MY(vector)(1);
    vsip_vview_vi *index = vector_vi(1);
    DRAW(x, a);
    put(one, 0, 500), put(index, 0, 4);
    T(vneg)(x, negated);
    T(vscatter)(one, x, index);
    EACH(k, LENGTH) EQUAL(get(x, k), k == 4 ? 500 : a[k]), EQUAL(get(negated, k), -a[k]);
    drop(x), drop(negated), drop(one), drop(index);
}
#endif

#if !IS_COMPLEX && !defined TYPE_si && !defined TYPE_uc
#define HAS_SEARCH
#if defined TYPE_bl
enum { USUAL = 0, RARE = 1 };
#else
enum { USUAL = 7, RARE = 9 };
#endif
static vsip_length tests_made;
static R(vview) *searched;

/* It uses the library, and its truth is not 1. */
static vsip_bool second_is_rare(R(scalar) a, R(scalar) b)
{
    EQUAL(get(searched, 0), USUAL);
    tests_made++;
    return MY(number)(a) == USUAL && MY(number)(b) == RARE ? 256 : 0;
}

static void a_search_stops_at_the_first_hit(void)
{
    enum { N = 400 };
    R(vview) *x = searched = MY(vector)(N), *y = MY(vector)(N);
    EACH(k, N) put(x, k, USUAL), put(y, k, k == 0 || k == 65 || k == N - 2 ? RARE : USUAL);
    CHECK(R(vfirst)(0, second_is_rare, x, y) == 0 && tests_made == 1);
    CHECK(R(vfirst)(1, second_is_rare, x, y) == 65 && tests_made == 66);
    CHECK(R(vfirst)(66, second_is_rare, x, y) == N - 2 && tests_made == N - 1);
    CHECK(R(vfirst)(N - 1, second_is_rare, x, y) == N && tests_made == N);
    CHECK(R(vfirst)(N, second_is_rare, x, y) == N && R(vfirst)(ULONG_MAX, second_is_rare, x, y) == ULONG_MAX);
    CHECK(R(vfirst)(0, second_is_rare, y, x) == N);
    drop(x), drop(y);
}
#endif

int main(void)
{
    vsip_init(NULL);
#if defined TYPE_bl
    draw_from(0, 2, 1);
#else
    draw_from(0, 250, !IS_FLOAT);
#endif
    gathers_and_scatters(1);
    gathers_and_scatters(7);
    gathers_and_scatters(3 * LENGTH);
#if defined TYPE_mi
    VECTOR(vsip_vcopy_mi_mi(x, r), a, EXACT)
#elif defined TYPE_ti
    VECTOR(vsip_vcopy_ti_ti(x, r), a, EXACT)
    large_coordinates((1ul << 18) + 5), large_coordinates((1ul << 35) - 2);
#elif HAS_VECTORS && !defined TYPE_vi
    SWAP(v)
#endif
#if HAS_MATRICES
    SWAP(m)
#endif
#if IS_FLOAT
    parts_of_one_matrix();
    a_scatter_to_all_of_a_block(0, COLUMNS, 1);
    a_scatter_to_all_of_a_block(0, 1, ROWS);
    a_scatter_to_all_of_a_block(ROWS * COLUMNS - 1, -COLUMNS, -1);
    a_scatter_leaves_earlier_copies_alone();
#endif
#if defined HAS_SEARCH
    a_search_stops_at_the_first_hit();
#endif
    return finish();
}
