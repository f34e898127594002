/* types: f d i li si uc */

#include "by_element.h"

#define A creal(a)
#define B creal(b)

#if IS_FLOAT || defined TYPE_i
#define HAS_EVERY_FORM
#define COMPARE(name, operator)                                                                           \
    TRY_BOTH(MY, MY, TRUTH, R, , name, (x, y, r), A operator B, EXACT)                                    \
    TRY_BOTH(MY, MY, TRUTH, R, s, name, (3, x, r), 3 operator A, EXACT)
#else
#define COMPARE(name, operator) TRY(v, MY, MY, TRUTH, R(v##name)(x, y, r), A operator B, EXACT)
#endif

static void comparisons(void)
{
    COMPARE(leq, ==)
    COMPARE(lne, !=)
    COMPARE(llt, <)
    COMPARE(lle, <=)
    COMPARE(lgt, >)
    COMPARE(lge, >=)
}

#if defined HAS_EVERY_FORM
#define COMPARE_COMPLEX(name, operator)                                                                   \
    TRY_BOTH(MY_COMPLEX, MY_COMPLEX, TRUTH, C, , name, (x, y, r), a operator b, EXACT)                    \
    TRY_BOTH(MY_COMPLEX, MY_COMPLEX, TRUTH, C, s, name, ((C(scalar)){-1, 0}, x, r), -1 operator a, EXACT)

static void complex_comparisons(void)
{
    draw_from(-1, 1, 1);
    inputs.share_of_nans = IS_FLOAT ? 0.15 : 0;
    COMPARE_COMPLEX(leq, ==)
    COMPARE_COMPLEX(lne, !=)
}
#endif

static void clipping(double t1, double t2, double t3)
{
#define CLIPPED A <= t1 ? 20 : A < t2 ? A : 30
#define INVERTED A < t1 ? A : A < t2 ? 20 : A <= t3 ? 30 : A
#if defined TYPE_uc
    VECTOR(R(vclip)(x, t1, t2, 20, 30, r), CLIPPED, EXACT)
    VECTOR(R(vinvclip)(x, t1, t2, t3, 20, 30, r), INVERTED, EXACT)
#else
    BOTH(, clip, (x, t1, t2, 20, 30, r), CLIPPED, EXACT)
    BOTH(, invclip, (x, t1, t2, t3, 20, 30, r), INVERTED, EXACT)
#endif
}

#if IS_FLOAT
static double greater(double a, double b) { return a > b ? a : b; }
static double lesser(double a, double b) { return a < b ? a : b; }

static void extremes_of_pairs(void)
{
    BOTH(, max, (x, y, r), greater(A, B), EXACT)
    BOTH(, min, (x, y, r), lesser(A, B), EXACT)
    BOTH(, maxmg, (x, y, r), greater(fabs(A), fabs(B)), EXACT)
    BOTH(, minmg, (x, y, r), lesser(fabs(A), fabs(B)), EXACT)
#define OF_POWERS(name, choose)                                                                           \
    TRY_BOTH(MY_COMPLEX, MY_COMPLEX, MY, R, , name, (x, y, r),                                            \
             choose(squared_magnitude(a), squared_magnitude(b)), EXACT)
    OF_POWERS(cmaxmgsq, greater)
    OF_POWERS(cminmgsq, lesser)
}
#endif

int main(void)
{
    vsip_init(NULL);
    draw_from((R(scalar))-1 > 0 ? 0 : -4, 8, 1);
    inputs.share_of_nans = IS_FLOAT ? 0.15 : 0;
    comparisons();
    clipping(1, 3, 5);
    clipping(5, 3, 1);
#if IS_FLOAT
    extremes_of_pairs();
#endif
#if defined HAS_EVERY_FORM
    complex_comparisons();
#endif
    return finish();
}
