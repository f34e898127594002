/* types: f d cf cd ci i li si uc vi */

#include "by_element.h"

#if defined TYPE_uc || defined TYPE_vi
#define IS_SIGNED 0
#define EVERY_RANK(TEST, ...) TEST(v, __VA_ARGS__)
#else
#define IS_SIGNED 1
#define EVERY_RANK(TEST, ...) TEST(v, __VA_ARGS__) TEST(m, __VA_ARGS__)
#endif

#if defined TYPE_uc || (IS_COMPLEX && !IS_FLOAT)
#define HAS_EXTREMES 0
#else
#define HAS_EXTREMES 1
#endif

/* A sum in more than double precision, and the error that the library's may have. */
typedef struct {
    long double complex value;
    double magnitudes;
    vsip_length terms;
} total;

static void add_term(total *sum, number term)
{
    sum->value += term, sum->magnitudes += cabs(term), sum->terms++;
}

static double wrapped(long double part) { return (R(scalar))(long)part; }

static number value_of(total sum)
{
    return IS_FLOAT ? sum.value : CMPLX(wrapped(creall(sum.value)), wrapped(cimagl(sum.value)));
}

static double error_of(total sum)
{
    return IS_FLOAT ? EPSILON * cabsl(sum.value) + sum.terms * DBL_EPSILON * sum.magnitudes : 0;
}

#define SUM(rank, RESULT, stem, term, is_mean)                                                            \
    EACH(is_short, 2) {                                                                                   \
        T(rank##view) *x = NEW_##rank(MY, is_short);                                                      \
        total sum = {0};                                                                                  \
        DRAW(x, a);                                                                                       \
        EACH(k, count(x)) add_term(&sum, term);                                                           \
        double divisor = is_mean ? count(x) : 1;                                                          \
        CLOSE(RESULT(number)(T(rank##stem)(x)), value_of(sum) / divisor, error_of(sum) / divisor);        \
        drop(x);                                                                                          \
    }

static void sums(void)
{
    EVERY_RANK(SUM, MY, sumval, a[k], 0)
#if IS_FLOAT
    EVERY_RANK(SUM, MY, meanval, a[k], 1)
    EVERY_RANK(SUM, MY_REAL, meansqval, squared_magnitude(a[k]), 1)
#if !IS_COMPLEX
    EVERY_RANK(SUM, MY, sumsqval, squared_magnitude(a[k]), 0)
#endif
#endif
}

#if IS_SIGNED
static void check_running_sum(const T(vview) *r, const number *terms, vsip_stride step)
{
    total sum = {0};
    EACH(k, count(r)) {
        add_term(&sum, terms[k * step]);
        CLOSE(get(r, k), value_of(sum), error_of(sum));
    }
}

static void running_sums(void)
{
    T(vview) *v = MY(vector)(LENGTH);
    DRAW(v, terms);
    T(vcumsum)(v, v);
    check_running_sum(v, terms, 1);
    drop(v);
    EACH(by_columns, 2) {
        T(mview) *x = MY(matrix)(ROWS, COLUMNS), *r = MY(matrix)(ROWS, COLUMNS);
        DRAW(x, a);
        T(mcumsum)(x, by_columns ? VSIP_COL : VSIP_ROW, r);
        EACH(k, by_columns ? COLUMNS : ROWS) {
            T(vview) *line = by_columns ? T(mcolview)(r, k) : T(mrowview)(r, k);
            check_running_sum(line, by_columns ? a + k : a + k * COLUMNS, by_columns ? COLUMNS : 1);
            T(vdestroy)(line);
        }
        drop(x), drop(r);
    }
}
#endif

#if HAS_EXTREMES
typedef vsip_scalar_vi index_v;
typedef vsip_scalar_mi index_m;
#define POSITION_v(x, index) (index)
#define POSITION_m(x, index) (index.r * T(mgetrowlength)(x) + index.c)

/* Floats get a round with NaNs after the first element, and one with a NaN there too. */
#define EXTREME(rank, stem, key, beats)                                                                   \
    EACH(round, IS_FLOAT ? 4 : 2) {                                                                       \
        T(rank##view) *x = NEW_##rank(MY, round == 1);                                                    \
        vsip_index best = 0;                                                                              \
        index_##rank index;                                                                               \
        DRAW(x, a);                                                                                       \
        if (round >= 2)                                                                                   \
            EACH(k, count(x)) if (k % 5 == 3 - round) put(x, k, a[k] = NAN);                              \
        EACH(k, count(x)) if (key(a[k]) beats key(a[best])) best = k;                                     \
        EQUAL(R(rank##stem)(x, &index), key(a[best]));                                                    \
        EQUAL(POSITION_##rank(x, index), best);                                                           \
        EQUAL(R(rank##stem)(x, NULL), key(a[best]));                                                      \
        drop(x);                                                                                          \
    }

static void extremes(void)
{
#if IS_COMPLEX
    EVERY_RANK(EXTREME, cmaxmgsqval, squared_magnitude, >)
    EVERY_RANK(EXTREME, cminmgsqval, squared_magnitude, <)
#else
    EVERY_RANK(EXTREME, maxval, creal, >)
    EVERY_RANK(EXTREME, minval, creal, <)
#if IS_FLOAT
    EVERY_RANK(EXTREME, maxmgval, cabs, >)
    EVERY_RANK(EXTREME, minmgval, cabs, <)
#endif
#endif
}
#endif

#if IS_FLOAT && !IS_COMPLEX
static void zeros_of_either_sign_tie(void)
{
    R(vview) *x = MY(vector)(3);
    vsip_index index;
    put(x, 0, -1), put(x, 1, -0.0), put(x, 2, 0.0);
    CHECK(R(vmaxval)(x, &index) == 0 && index == 1);
    R(vneg)(x, x);
    CHECK(R(vminval)(x, &index) == 0 && index == 1);
    drop(x);
}

static void an_infinity_beats_a_nan(void)
{
    R(vview) *x = MY(vector)(3);
    vsip_index index;
    put(x, 0, -INFINITY), put(x, 1, NAN), put(x, 2, -INFINITY);
    CHECK(R(vmaxval)(x, &index) == -INFINITY && index == 0);
    CHECK(R(vmaxmgval)(x, &index) == INFINITY && index == 0);
    drop(x);
}
#endif

int main(void)
{
    vsip_init(NULL);
    /* Sums of the narrow integers wrap. */
    draw_from(IS_SIGNED ? -9000 : 0, IS_SIGNED ? 20000 : 256, !IS_FLOAT);
#if IS_COMPLEX && !IS_FLOAT
    draw_from(INT_MIN / 2, INT_MAX, 1);
#endif
    sums();
#if IS_SIGNED
    running_sums();
#endif
#if HAS_EXTREMES
    draw_from(IS_SIGNED ? -4 : 1, 4, 1);
    extremes();
#endif
#if IS_FLOAT && !IS_COMPLEX
    zeros_of_either_sign_tie();
    an_infinity_beats_a_nan();
#endif
    return finish();
}
