/* types: f d i li si uc bl vi */

/* Copies and roundings from the program's type. */

#include "by_element.h"

#define TO_f(verb) verb##_f
#define TO_d(verb) verb##_d
#define TO_i(verb) verb##_i
#define TO_li(verb) verb##_li
#define TO_si(verb) verb##_si
#define TO_uc(verb) verb##_uc
#define TO_bl(verb) verb##_bl
#define TO_vi(verb) verb##_vi
#define TO_cf(verb) verb##_cf
#define TO_cd(verb) verb##_cd
#define TO_ci(verb) verb##_ci

/* For f: FUNCTION(vcopy, i) is vsip_vcopy_f_i. */
#define FUNCTION(name, to) JOIN(, , R(name), to)

/* Unlike TRY, it leaves the rounding to `expression`. */
#define CONVERT(rank, FROM, TO, function, expression)                                                     \
    {                                                                                                     \
        __auto_type x = NEW_##rank(FROM, 0);                                                              \
        __auto_type r = NEW_##rank(TO, 0);                                                                \
        DRAW(x, of_x);                                                                                    \
        function(x, r);                                                                                   \
        EACH(k, count(r)) {                                                                               \
            __auto_type a = FROM(scalar)(of_x[k]);                                                        \
            check_close(get(r, k), expression, 0, __FILE__, __LINE__, #function);                         \
        }                                                                                                 \
        drop(x), drop(r);                                                                                 \
    }

#define CAST(rank, to) CONVERT(rank, MY, TO_##to, FUNCTION(rank##copy, to), (vsip_scalar_##to)a)
#define CASTS(to) CAST(v, to) CAST(m, to) CAST(t, to)
#define TEST(rank) CONVERT(rank, MY, TO_bl, FUNCTION(rank##copy, bl), a != 0)
#define CAST_PARTS(rank, to)                                                                              \
    CONVERT(rank, MY_COMPLEX, TO_c##to, FUNCTION(c##rank##copy, to),                                      \
            CMPLX((vsip_scalar_##to)a.r, (vsip_scalar_##to)a.i))
#define CASTS_PARTS(to) CAST_PARTS(v, to) CAST_PARTS(m, to) CAST_PARTS(t, to)

#if IS_FLOAT
#define ROUND(rank, to)                                                                                   \
    CONVERT(rank, MY, TO_##to, FUNCTION(rank##floor, to), floor(a))                                       \
    CONVERT(rank, MY, TO_##to, FUNCTION(rank##ceil, to), ceil(a))                                         \
    CONVERT(rank, MY, TO_##to, FUNCTION(rank##round, to), rint(a))
#define ROUNDS(to) ROUND(v, to) ROUND(m, to)

static void copies(void)
{
    draw_from(-30000, 30000, 0);
    CASTS(f) CASTS(d) CASTS(i) CASTS(li) CASTS(si)
    CASTS_PARTS(f) CASTS_PARTS(d)
    draw_from(0, 255, 0);
    CASTS(uc) CAST(v, vi)
    draw_from(-1, 1, 0.5);
    inputs.share_of_nans = 0.1;
    TEST(v) TEST(m) TEST(t)
    draw_from(-5, 5, 0.25);
    ROUNDS(i) ROUNDS(li)
#if defined TYPE_f
    ROUNDS(f)
#else
    ROUNDS(d)
#endif
}

static void floats_out_of_range_saturate(void)
{
    R(vview) *x = MY(vector)(3);
    vsip_vview_i *r = vector_i(3);
    put(x, 0, -1e20), put(x, 1, INFINITY), put(x, 2, NAN);
    FUNCTION(vcopy, i)(x, r);
    CHECK(get(r, 0) == INT_MIN && get(r, 1) == INT_MAX && get(r, 2) == 0);
    drop(x), drop(r);
}
#else
static void copies(void)
{
#if defined TYPE_i
    draw_from(INT_MIN, INT_MAX, 1);
    CASTS(i) CASTS(li) CASTS(si) CASTS(uc) CAST(v, vi) CASTS_PARTS(i)
#elif defined TYPE_li
    draw_from(-1e15, 1e15, 1);
    CASTS(i) CASTS(li)
#elif defined TYPE_si
    draw_from(SHRT_MIN, SHRT_MAX, 1);
    CASTS(i) CASTS(si)
#elif defined TYPE_uc
    draw_from(0, 256, 1);
    CASTS(i) CASTS(uc)
#elif defined TYPE_bl
    draw_from(0, 2, 1);
    CASTS(bl)
#endif
#if defined TYPE_vi
    draw_from(0, 1e15, 1);
    CAST(v, f) CAST(v, d) CAST(v, i) CAST(v, li) CAST(v, vi)
#else
    CASTS(f) CASTS(d)
#endif
}
#endif

int main(void)
{
    vsip_init(NULL);
    copies();
#if IS_FLOAT
    floats_out_of_range_saturate();
#endif
    return finish();
}
