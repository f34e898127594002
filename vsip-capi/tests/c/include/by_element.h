/* Checks a function of views against a C expression of their elements.

   A case gives the kinds of its views (MY, MY_REAL, MY_COMPLEX, TRUTH), the call, the expression and the
   error allowed. The call may use the inputs `x`, `y` and `z` and the output `r`. The expression may use
   their elements `a`, `b`, `c` and `before`, and the limit may use `expected` too. */

#ifndef BY_ELEMENT_H
#define BY_ELEMENT_H

#include "check.h"

#define TRUTH(verb) verb##_bl
#define UNUSED __attribute__((unused))

/* A dense block of this length is on the first device of a split run, and one with gaps on the second. */
enum { LENGTH = 150 / sizeof(T(scalar)) | 1, ROWS = 3, COLUMNS = LENGTH / ROWS + 1, DEPTH = COLUMNS / 2 + 1 };

#define NEW_v(KIND, is_short) KIND(vector)(is_short ? 1 + 4 * next_layout(2) : LENGTH)
#define NEW_m(KIND, is_short) KIND(matrix)(is_short ? 1 : ROWS, is_short ? 2 : COLUMNS)
#define NEW_t(KIND, is_short) KIND(tensor)(is_short ? 1 : 2, ROWS, is_short ? 1 : DEPTH)

/* What inputs are drawn from. A coarse step makes ties. */
typedef struct {
    double low, high, step, share_of_nans;
} range;
static range inputs;

static inline void draw_from(double low, double high, double step)
{
    inputs = (range){low, high, step, 0};
}

static inline number draw(void)
{
    number z = random_number(inputs.low, inputs.high);
    if (inputs.step > 0)
        z = inputs.step * CMPLX(floor(creal(z) / inputs.step), floor(cimag(z) / inputs.step));
    return uniform() < inputs.share_of_nans ? NAN : z;
}

/* Fills a view, and keeps its elements in a new array called `numbers`. */
#define DRAW(view, numbers)                                                                               \
    number numbers[count(view)];                                                                          \
    EACH(drawn, count(view)) put(view, drawn, draw()), numbers[drawn] = get(view, drawn)

/* To the program's precision. */
static inline number rounded(number z)
{
#if defined TYPE_f
    return (float complex)z;
#else
    return z;
#endif
}

/* A product in which every operation rounds. */
static inline number times(number a, number b)
{
    double re = creal(rounded(creal(a) * creal(b)) - rounded(cimag(a) * cimag(b)));
    double im = creal(rounded(creal(a) * cimag(b)) + rounded(cimag(a) * creal(b)));
    return rounded(CMPLX(re, im));
}

static inline double squared_magnitude(number a) { return creal(times(a, conj(a))); }

#define EXACT 0
#define WITHIN(epsilons) ((epsilons) * EPSILON * cabs(expected))

#define LIKE_v(KIND, view) KIND(vector)(count(view))
#define LIKE_m(KIND, view) NEW_m(KIND, is_short)
#define LIKE_t(KIND, view) NEW_t(KIND, is_short)

/* The second round is short, and writes over `x` if that has the output's type. */
#define TRY(rank, X, Y, RESULT, call, expression, limit)                                                  \
    EACH(is_short, 2) {                                                                                   \
        __auto_type x = NEW_##rank(X, is_short);                                                          \
        __auto_type y = LIKE_##rank(Y, x);                                                                \
        __auto_type z = LIKE_##rank(Y, x);                                                                \
        __auto_type apart = LIKE_##rank(RESULT, x);                                                       \
        __auto_type r = is_short ? _Generic(x, __typeof__(apart): x, default: apart) : apart;             \
        DRAW(x, of_x);                                                                                    \
        DRAW(y, of_y);                                                                                    \
        DRAW(z, of_z);                                                                                    \
        number of_r[count(r)];                                                                            \
        fill(apart, 1, 9);                                                                                \
        copy_out(r, of_r);                                                                                \
        call;                                                                                             \
        EACH(k, count(r)) {                                                                               \
            UNUSED number a = of_x[k], b = of_y[k], c = of_z[k], before = of_r[k];                        \
            number expected = rounded(expression);                                                        \
            check_close(get(r, k), expected, limit, __FILE__, __LINE__, #call);                           \
        }                                                                                                 \
        drop(x), drop(y), drop(z), drop(apart);                                                           \
    }

/* For a vector and a matrix. NAME is T, R or C, and the letter of the rank goes between `prefix` and `stem`. */
#define TRY_BOTH(X, Y, RESULT, NAME, prefix, stem, arguments, expression, limit)                          \
    TRY(v, X, Y, RESULT, NAME(prefix##v##stem) arguments, expression, limit)                              \
    TRY(m, X, Y, RESULT, NAME(prefix##m##stem) arguments, expression, limit)

/* Where all the views have the program's type. */
#define VECTOR(call, expression, limit) TRY(v, MY, MY, MY, call, expression, limit)
#define BOTH(...) TRY_BOTH(MY, MY, MY, T, __VA_ARGS__)

#endif
