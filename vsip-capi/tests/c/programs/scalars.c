/* types: f d */

#include "by_element.h"

typedef R(scalar) real;

#if defined TYPE_f
#define GREATEST FLT_MAX
#define MIN_NORMAL FLT_MIN
#else
#define GREATEST DBL_MAX
#define MIN_NORMAL DBL_MIN
#endif

#define GIVES(actual, expression, limit)                                                                  \
    do {                                                                                                  \
        number expected = rounded(expression);                                                            \
        CLOSE(actual, expected, limit);                                                                   \
    } while (0)

/* A function that returns a complex number, and its twin that takes a pointer. */
#define TWINS(returns, sets, expression, limit, ...)                                                      \
    do {                                                                                                  \
        C(scalar) result;                                                                                 \
        R(sets)(__VA_ARGS__, &result);                                                                    \
        GIVES(MY_COMPLEX(number)(result), expression, limit);                                             \
        GIVES(MY_COMPLEX(number)(R(returns)(__VA_ARGS__)), expression, limit);                            \
    } while (0)

static void real_functions(real x, real y)
{
    real fraction = x / 8, positive = fabs(x);
    GIVES(R(sin)(x), sin(x), WITHIN(4));
    GIVES(R(cos)(x), cos(x), WITHIN(4));
    GIVES(R(tan)(x), tan(x), WITHIN(4));
    GIVES(R(asin)(fraction), asin(fraction), WITHIN(4));
    GIVES(R(acos)(fraction), acos(fraction), WITHIN(4));
    GIVES(R(atan)(x), atan(x), WITHIN(4));
    GIVES(R(atan2)(y, x), atan2(y, x), WITHIN(4));
    GIVES(R(sinh)(x), sinh(x), WITHIN(4));
    GIVES(R(cosh)(x), cosh(x), WITHIN(4));
    GIVES(R(tanh)(x), tanh(x), WITHIN(4));
    GIVES(R(exp)(x), exp(x), WITHIN(4));
    GIVES(R(exp10)(x), pow(10, x), WITHIN(4));
    GIVES(R(log)(positive), log(positive), WITHIN(4));
    GIVES(R(log10)(positive), log10(positive), WITHIN(4));
    GIVES(R(pow)(positive, y), pow(positive, y), WITHIN(4));
    GIVES(R(hypot)(x, y), hypot(x, y), WITHIN(4));
    GIVES(R(sqrt)(positive), sqrt(positive), EXACT);
    GIVES(R(rsqrt)(positive), 1 / (real)sqrt(positive), EXACT);
    GIVES(R(mag)(x), positive, EXACT);
    GIVES(R(floor)(x), floor(x), EXACT);
    GIVES(R(ceil)(x), ceil(x), EXACT);
    GIVES(R(fmod)(x, y), fmod(x, y), EXACT);
    GIVES(R(max)(x, y), fmax(x, y), EXACT);
    GIVES(R(min)(x, y), fmin(x, y), EXACT);
}

/* The ones whose plain formulas overflow or cancel. The references have more range and more digits. */
static void delicate_functions(number a, number b)
{
    C(scalar) x = MY_COMPLEX(scalar)(a), y = MY_COMPLEX(scalar)(b);
    long double complex wide = a = rounded(a);
    TWINS(cdiv, CDIV, wide / rounded(b), WITHIN(4), x, y);
    TWINS(crecip, CRECIP, 1 / wide, WITHIN(4) + MIN_NORMAL * EPSILON, x);
    TWINS(csqrt, CSQRT, csqrtl(wide), WITHIN(4), x);
    TWINS(clog, CLOG, clogl(wide), WITHIN(4), x);
    GIVES(R(cmag)(x), cabsl(wide), WITHIN(4));
}

static void complex_functions(number a, number b, real s)
{
    C(scalar) x = MY_COMPLEX(scalar)(a), y = MY_COMPLEX(scalar)(b);
    real radius, angle;
    TWINS(cmplx, CMPLX, a, EXACT, x.r, x.i);
    TWINS(rect, RECT, s * cexp(I * x.r), WITHIN(4), s, x.r);
    TWINS(conj, CONJ, conj(a), EXACT, x);
    TWINS(cneg, CNEG, -a, EXACT, x);
    TWINS(cadd, CADD, a + b, EXACT, x, y);
    TWINS(rcadd, RCADD, s + b, EXACT, s, y);
    TWINS(csub, CSUB, a - b, EXACT, x, y);
    TWINS(rcsub, RCSUB, s - b, EXACT, s, y);
    TWINS(crsub, CRSUB, a - s, EXACT, x, s);
    TWINS(cmul, CMUL, times(a, b), EXACT, x, y);
    TWINS(rcmul, RCMUL, s * b, EXACT, s, y);
    TWINS(cjmul, CJMUL, times(a, conj(b)), EXACT, x, y);
    TWINS(crdiv, CRDIV, a / s, EXACT, x, s);
    TWINS(cexp, CEXP, cexp(a), WITHIN(4), x);
    CHECK(R(real)(x) == x.r && R(imag)(x) == x.i && R(cmagsq)(x) == squared_magnitude(a));
    GIVES(R(arg)(x), carg(a), WITHIN(4));
    R(polar)(x, &radius, &angle);
    CHECK(radius == R(cmag)(x) && angle == R(arg)(x));
    delicate_functions(a, b);
}

#define OF(function, re, im) MY_COMPLEX(number)(R(function)(R(cmplx)(re, im)))

static void special_values(void)
{
    C(scalar) one = R(cmplx)(1, 1);
    CHECK(OF(csqrt, -4, 0.0) == 2 * I && OF(csqrt, -4, -0.0) == -2 * I && OF(csqrt, 0, 0) == 0);
    CHECK(OF(csqrt, 1, INFINITY) == CMPLX(INFINITY, INFINITY) && OF(csqrt, INFINITY, 1) == INFINITY);
    CHECK(OF(clog, 0, 0) == -INFINITY && OF(clog, 1, 0) == 0 && OF(clog, INFINITY, 1) == INFINITY);
    CHECK(OF(cexp, INFINITY, 0) == INFINITY && OF(cexp, -INFINITY, 1) == 0);
    CHECK(OF(crecip, INFINITY, 1) == 0 && isinf(cabs(OF(crecip, 0, 0))));
    CHECK(isinf(R(cdiv)(R(cmplx)(INFINITY, 0), one).r) && isnan(R(cdiv)(one, R(cmplx)(NAN, 0)).r));
    CHECK(R(max)(NAN, 1) == 1 && isnan(R(max)(1, NAN)) && R(min)(NAN, 1) == 1 && isnan(R(min)(1, NAN)));
    CHECK(isnan(R(fmod)(1, 0)));

    /* The magnitude overflows, and neither part does. */
    real beyond = log(GREATEST) + 0.25, angle = M_PI / 4;
    GIVES(R(cexp)(R(cmplx)(beyond, angle)).r, exp(beyond / 2) * cos(angle) * exp(beyond / 2), WITHIN(4));

    R(CADD)(one, one, &one);
    CHECK(one.r == 2 && one.i == 2);
}

static void matrix_indices(void)
{
    vsip_scalar_mi index = vsip_matindex(3, ULONG_MAX);
    CHECK(vsip_rowindex(index) == 3 && vsip_colindex(index) == ULONG_MAX);
    vsip_MATINDEX(5, 6, &index);
    CHECK(vsip_mrowindex(index) == 5 && vsip_mcolindex(index) == 6);
}

static void tensor_indices(void)
{
    vsip_scalar_ti index = vsip_tenindex(3, ULONG_MAX, 4);
    CHECK(vsip_tzindex(index) == 3 && vsip_tyindex(index) == ULONG_MAX && vsip_txindex(index) == 4);
    vsip_TENINDEX(5, 6, 7, &index);
    CHECK(index.z == 5 && index.y == 6 && index.x == 7);
}

static void integers(void)
{
    CHECK(vsip_mag_i(-3) == 3 && vsip_mag_i(INT_MAX) == INT_MAX && vsip_mag_i(INT_MIN) == INT_MIN);
    CHECK(vsip_max_i(-3, 2) == 2 && vsip_max_i(INT_MAX, INT_MAX - 1) == INT_MAX);
    CHECK(vsip_min_i(-3, 2) == -3 && vsip_min_i(INT_MIN + 1, INT_MIN) == INT_MIN);
}

int main(int argc, UNUSED char **argv)
{
    draw_from(-8, 8, 0);
    EACH(round, 100) {
        real_functions(creal(draw()), creal(draw()));
        complex_functions(rounded(draw()), rounded(draw()), creal(draw()));
        /* Valgrind's long double has only the range of a double. */
        if (argc == 1) {
            delicate_functions(draw() * (GREATEST / 16), draw() * (GREATEST / 16));
            delicate_functions(draw() * (MIN_NORMAL * 1024), draw() * (MIN_NORMAL * 1024));
        }
    }
    delicate_functions(CMPLX(1, 1e-4), 1);
    special_values();
    matrix_indices();
    tensor_indices();
    integers();

    /* None of them needed this. */
    vsip_init(NULL);
    return finish();
}
