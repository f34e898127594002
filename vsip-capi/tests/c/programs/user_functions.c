/* types: f d i bl vi mi ti */
/* Functions of the program's, applied to each element. */

#include "by_element.h"

typedef T(scalar) item;

#if defined TYPE_vi || defined TYPE_mi || defined TYPE_ti
#define HAS_EVERY_RANK 0
#define EVERY_RANK(TEST, ...) TEST(v, __VA_ARGS__)
#else
#define HAS_EVERY_RANK 1
#define EVERY_RANK(TEST, ...) TEST(v, __VA_ARGS__) TEST(m, __VA_ARGS__) TEST(t, __VA_ARGS__)
#endif

/* What a view of the program's type keeps of `z`. */
static number kept(number z)
{
#if defined TYPE_bl
    return creal(z) != 0;
#else
    return MY(number)(MY(scalar)(z));
#endif
}

/* It tells its operands apart. For truth values it gives ones that are not 1. */
static number mixed(number a, number b)
{
#if defined TYPE_bl
    return a != 0 && b == 0 ? 256 : 0;
#else
    return 3 * a + b;
#endif
}

static number numbered(vsip_index position) { return CMPLX(position * position % 11, position); }

static vsip_vview_f *consulted;

/* It uses the library. */
static item of_two(item a, item b)
{
    EQUAL(vsip_vsumval_f(consulted), 0);
    return MY(scalar)(mixed(MY(number)(a), MY(number)(b)));
}

UNUSED static item of_one(item a) { return of_two(a, MY(scalar)(1)); }

/* The lengths of the last two axes of the views under test. */
static vsip_length height, width;

static vsip_index position_v(vsip_scalar_vi index) { return index; }
static item of_index_v(vsip_index k) { return MY(scalar)(numbered(k)); }
typedef vsip_scalar_vi index_v;
#define SHAPE_v (height = 1, width = LENGTH)

#if HAS_EVERY_RANK
static vsip_index position_m(vsip_scalar_mi index) { return index.r * width + index.c; }
static vsip_index position_t(vsip_scalar_ti index) { return (index.z * height + index.y) * width + index.x; }
static item of_index_m(vsip_index i, vsip_index j) { return of_index_v(position_m(vsip_matindex(i, j))); }
static item of_index_t(vsip_index z, vsip_index y, vsip_index x)
{
    return of_index_v(position_t(vsip_tenindex(z, y, x)));
}
typedef vsip_scalar_mi index_m;
typedef vsip_scalar_ti index_t;
#define SHAPE_m (height = ROWS, width = COLUMNS)
#define SHAPE_t (height = ROWS, width = DEPTH)
#endif

#define APPLY(rank, stem, arguments, expression) TRY(rank, MY, MY, MY, R(rank##stem) arguments, kept(expression), EXACT)

#define FROM_INDICES(rank, stem)                                                                          \
    {                                                                                                     \
        T(rank##view) *r = NEW_##rank(MY, 0);                                                             \
        SHAPE_##rank;                                                                                     \
        R(rank##stem)(of_index_##rank, r);                                                                \
        EACH(k, count(r)) EQUAL(get(r, k), kept(numbered(k)));                                            \
        drop(r);                                                                                          \
    }

static vsip_index visited[4 * LENGTH];
static vsip_length visits;

/* Of its three views, the first is an input, the second is updated, and the third is an output. */
#define DEFINE_UPDATE(rank, name)                                                                         \
    static void name##_##rank(item *p[], vsip_length m, index_##rank index)                               \
    {                                                                                                     \
        CHECK(m == 2 && visits < 4 * LENGTH);                                                             \
        *p[1] = of_two(*p[0], *p[1]);                                                                     \
        *p[2] = of_index_v(visited[visits++] = position_##rank(index));                                   \
    }
EVERY_RANK(DEFINE_UPDATE, update)

#define MANY(rank, stem)                                                                                  \
    EACH(round, 2) {                                                                                      \
        T(rank##view) *x = NEW_##rank(MY, 0), *y = NEW_##rank(MY, 0), *r = NEW_##rank(MY, 0);             \
        /* In the second round the input is also the output. */                                           \
        const T(rank##view) *views[] = {x, y, round ? x : r};                                             \
        DRAW(x, a);                                                                                       \
        DRAW(y, b);                                                                                       \
        SHAPE_##rank, visits = 0;                                                                         \
        R(rank##stem)(update_##rank, views, 2);                                                           \
        CHECK(visits == count(x));                                                                        \
        EACH(k, count(x)) {                                                                               \
            EQUAL(get(x, k), round ? kept(numbered(k)) : a[k]);                                           \
            EQUAL(get(y, k), kept(mixed(a[k], b[k])));                                                    \
            EQUAL(get(views[2], k), kept(numbered(k)));                                                   \
        }                                                                                                 \
        drop(x), drop(y), drop(r);                                                                        \
    }

static void pass_on(item *p[], vsip_length m, vsip_scalar_vi index)
{
    CHECK(index == visits++);
    *p[m] = *p[0];
}

/* Each output is the next input. */
static void serial_views_may_overlap(void)
{
    T(vview) *all = MY(vector)(LENGTH);
    T(vview) *early = T(vsubview)(all, 0, LENGTH - 1), *late = T(vsubview)(all, 1, LENGTH - 1);
    EACH(k, LENGTH) put(all, k, draw());
    put(all, 0, 1), visits = 0;
    R(vserialmary)(pass_on, (const T(vview) *[]){early, late}, 1);
    EACH(k, LENGTH) EQUAL(get(all, k), 1);
    T(vdestroy)(early), T(vdestroy)(late), drop(all);
}

#if HAS_EVERY_RANK
static void the_shortest_stride_varies_fastest(void)
{
    T(mview) *a = T(mcreate)(2, 3, VSIP_COL, VSIP_MEM_NONE);
    height = 2, width = 3, visits = 0;
    R(mserialmary)(update_m, (const T(mview) *[]){a, a, a}, 2);
    EACH(j, 3) EACH(i, 2) EQUAL(visited[2 * j + i], 3 * i + j);

    T(tview) *t = T(tbind)(T(blockcreate)(24, VSIP_MEM_NONE), 2, 3, 2, -1, 3, 6, 4);
    height = 3, width = 4, visits = 0;
    R(tserialmary)(update_t, (const T(tview) *[]){t, t, t}, 2);
    EACH(x, 4) EACH(z, 2) EACH(y, 3) EQUAL(visited[6 * x + 3 * z + y], 12 * z + 4 * y + x);
    drop(a), drop(t);
}
#endif

int main(void)
{
    vsip_init(NULL);
    consulted = vector_f(2);
#if defined TYPE_bl
    draw_from(0, 2, 1);
#else
    draw_from(0, 100, IS_FLOAT ? 0.25 : 1);
    EVERY_RANK(APPLY, unary, (of_one, x, r), mixed(a, 1))
#endif
    EVERY_RANK(APPLY, binary, (of_two, x, y, r), mixed(a, b))
    EVERY_RANK(FROM_INDICES, nary)
    EVERY_RANK(MANY, mary)
    EVERY_RANK(MANY, serialmary)
    serial_views_may_overlap();
#if HAS_EVERY_RANK
    the_shortest_stride_varies_fastest();
#endif
    drop(consulted);
    return finish();
}
