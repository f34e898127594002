/* What the test programs share: names by type, views with awkward layouts, and checks.

   A program whose first line lists types, as in "types: f d cf cd", is compiled once for each. SUFFIX is
   then f, d, i and so on, IS_COMPLEX says whether the type is complex, and TYPE_f or the like is defined. */

#ifndef CHECK_H
#define CHECK_H

#include <complex.h>
#include <stdint.h>
#include <string.h>
#include <vsip.h>

/* ---- Names ---- */

#define JOIN(a, b, c, d) JOIN_EXPANDED(a, b, c, d)
#define JOIN_EXPANDED(a, b, c, d) a##b##c##_##d

/* For f: R(vadd) is vsip_vadd_f, C(vadd) is vsip_cvadd_f, and T(vadd) is whichever has the program's type. */
#define R(name) JOIN(vsip_, , name, SUFFIX)
#define C(name) JOIN(vsip_, c, name, SUFFIX)
#if IS_COMPLEX
#define T C
#else
#define T R
#endif

#if defined TYPE_f
#define IS_FLOAT 1
#define EPSILON FLT_EPSILON
#elif defined TYPE_d
#define IS_FLOAT 1
#define EPSILON DBL_EPSILON
#else
#define IS_FLOAT 0
#define EPSILON 0.0
#endif

#define EACH(index, count) for (vsip_index index = 0; index < (vsip_index)(count); index++)

/* ---- Checks ---- */

/* Any element, for references in plain C. A matrix index is row + column * I, and a tensor index is
   8 z + y + x * I. */
typedef double complex number;

static long checks_made;

static inline void check(int holds, const char *file, int line, const char *claim)
{
    checks_made++;
    if (!holds) {
        fprintf(stderr, "%s:%d: %s does not hold\n", file, line, claim);
        exit(2);
    }
}

static inline void check_close(number actual, number expected, double limit, const char *file, int line,
                               const char *name)
{
    int both_nan = isnan(cabs(actual)) && isnan(cabs(expected));
    checks_made++;
    if (!(actual == expected || both_nan || cabs(actual - expected) <= limit)) {
        fprintf(stderr, "%s:%d: %s is %.17g%+.17gi, not %.17g%+.17gi within %g\n", file, line, name,
                creal(actual), cimag(actual), creal(expected), cimag(expected), limit);
        exit(2);
    }
}

#define CHECK(claim) check(!!(claim), __FILE__, __LINE__, #claim)
/* The limit is absolute. */
#define CLOSE(actual, expected, limit) check_close(actual, expected, limit, __FILE__, __LINE__, #actual)
#define EQUAL(actual, expected) CLOSE(actual, expected, 0)

/* Ends a program, which must have checked something and destroyed all that it made. */
static inline int finish(void)
{
    check(checks_made > 0, __FILE__, __LINE__, "checks_made > 0");
    return vsip_finalize(NULL);
}

/* A program of misuses lists them, and given a number it commits that one, after printing what the library
   should say: the function's name, a colon, and part of the cause. */
#define MISUSE(message, ...)                                                                              \
    do {                                                                                                  \
        if (argc > 1 && misuses_seen++ == atoi(argv[1])) {                                                \
            puts(message);                                                                                \
            __VA_ARGS__;                                                                                  \
            return 0;                                                                                     \
        }                                                                                                 \
    } while (0)
static int misuses_seen __attribute__((unused));

/* ---- Views of every type ---- */

/* Uniform from 0 to 1, and the same in every run. */
static inline double uniform(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)(state >> 11) / 9007199254740992.0;
}

static inline number random_number(double low, double high)
{
    double real = low + (high - low) * uniform();
    return CMPLX(real, low + (high - low) * uniform());
}

/* Which layout the next view has. The order is random, so that every combination comes up. */
static inline int next_layout(int count)
{
    return (int)(uniform() * count);
}

#define REAL_IN(type, z) ((type)creal(z))
#define REAL_OUT(x) ((number)(x))
#define PAIR_IN(type, z) ((type){creal(z), cimag(z)})
#define PAIR_OUT(x) CMPLX((x).r, (x).i)
#define INDEX_OUT(x) CMPLX((x).r, (x).c)
#define TRIPLE_IN(type, z) ((type){creal(z) / 8, fmod(creal(z), 8), cimag(z)})
#define TRIPLE_OUT(index) CMPLX(8 * (index).z + (index).y, (index).x)

#define VECTOR_HELPERS(c, s, IN, OUT)                                                                     \
    static inline number number_##c##s(vsip_##c##scalar_##s x) { return OUT(x); }                         \
    static inline vsip_##c##scalar_##s scalar_##c##s(number z) { return IN(vsip_##c##scalar_##s, z); }    \
    /* All of a block, or a part of one with a stride of 1, 3 or -2. */                                   \
    static inline vsip_##c##vview_##s *vector_##c##s(vsip_length n)                                       \
    {                                                                                                     \
        vsip_stride stride = (vsip_stride[]){0, 1, 3, -2}[next_layout(4)];                                \
        if (stride == 0)                                                                                  \
            return vsip_##c##vcreate_##s(n, VSIP_MEM_NONE);                                               \
        vsip_##c##block_##s *block = vsip_##c##blockcreate_##s(3 * n + 2, VSIP_MEM_NONE);                 \
        return vsip_##c##vbind_##s(block, stride < 0 ? 2 * n : 1, stride, n);                             \
    }                                                                                                     \
    static inline vsip_length count_v##c##s(const vsip_##c##vview_##s *v)                                 \
    {                                                                                                     \
        return vsip_##c##vgetlength_##s(v);                                                               \
    }                                                                                                     \
    static inline number get_v##c##s(const vsip_##c##vview_##s *v, vsip_index k)                          \
    {                                                                                                     \
        return number_##c##s(vsip_##c##vget_##s(v, k));                                                   \
    }                                                                                                     \
    static inline void put_v##c##s(const vsip_##c##vview_##s *v, vsip_index k, number z)                  \
    {                                                                                                     \
        vsip_##c##vput_##s(v, k, scalar_##c##s(z));                                                       \
    }                                                                                                     \
    static inline void drop_v##c##s(vsip_##c##vview_##s *v) { vsip_##c##valldestroy_##s(v); }

#define MATRIX_HELPERS(c, s, IN, OUT)                                                                     \
    /* By rows, by columns, part of a wider matrix, or backwards with gaps. */                            \
    static inline vsip_##c##mview_##s *matrix_##c##s(vsip_length m, vsip_length n)                        \
    {                                                                                                     \
        int layout = next_layout(4);                                                                      \
        if (layout < 2)                                                                                   \
            return vsip_##c##mcreate_##s(m, n, layout ? VSIP_COL : VSIP_ROW, VSIP_MEM_NONE);              \
        vsip_##c##block_##s *block = vsip_##c##blockcreate_##s(2 * (m + 1) * (n + 1), VSIP_MEM_NONE);     \
        if (layout == 2)                                                                                  \
            return vsip_##c##mbind_##s(block, 3, n + 1, m, 1, n);                                         \
        return vsip_##c##mbind_##s(block, 2 * m, -2, m, 2 * m + 1, n);                                    \
    }                                                                                                     \
    static inline vsip_length count_m##c##s(const vsip_##c##mview_##s *a)                                 \
    {                                                                                                     \
        return vsip_##c##mgetcollength_##s(a) * vsip_##c##mgetrowlength_##s(a);                           \
    }                                                                                                     \
    static inline number get_m##c##s(const vsip_##c##mview_##s *a, vsip_index k)                          \
    {                                                                                                     \
        vsip_length n = vsip_##c##mgetrowlength_##s(a);                                                   \
        return number_##c##s(vsip_##c##mget_##s(a, k / n, k % n));                                        \
    }                                                                                                     \
    static inline void put_m##c##s(const vsip_##c##mview_##s *a, vsip_index k, number z)                  \
    {                                                                                                     \
        vsip_length n = vsip_##c##mgetrowlength_##s(a);                                                   \
        vsip_##c##mput_##s(a, k / n, k % n, scalar_##c##s(z));                                            \
    }                                                                                                     \
    static inline void drop_m##c##s(vsip_##c##mview_##s *a) { vsip_##c##malldestroy_##s(a); }

#define TENSOR_HELPERS(c, s, IN, OUT)                                                                     \
    /* In either dense order, part of a larger tensor, or with y fastest, backwards and with gaps. */     \
    static inline vsip_##c##tview_##s *tensor_##c##s(vsip_length p, vsip_length m, vsip_length n)         \
    {                                                                                                     \
        int layout = next_layout(4);                                                                      \
        if (layout < 2)                                                                                   \
            return vsip_##c##tcreate_##s(p, m, n, layout ? VSIP_LEADING : VSIP_TRAILING, VSIP_MEM_NONE);  \
        vsip_##c##block_##s *block = vsip_##c##blockcreate_##s(2 * p * (m + 1) * (n + 1), VSIP_MEM_NONE); \
        if (layout == 2)                                                                                  \
            return vsip_##c##tbind_##s(block, 3, (m + 1) * (n + 1), p, n + 1, m, 1, n);                   \
        return vsip_##c##tbind_##s(block, 2 * m, 2 * m + 1, p, -2, m, p * (2 * m + 1), n);                \
    }                                                                                                     \
    static inline vsip_length count_t##c##s(const vsip_##c##tview_##s *t)                                 \
    {                                                                                                     \
        return vsip_##c##tgetzlength_##s(t) * vsip_##c##tgetylength_##s(t) * vsip_##c##tgetxlength_##s(t);\
    }                                                                                                     \
    static inline number get_t##c##s(const vsip_##c##tview_##s *t, vsip_index k)                          \
    {                                                                                                     \
        vsip_length m = vsip_##c##tgetylength_##s(t), n = vsip_##c##tgetxlength_##s(t);                   \
        return number_##c##s(vsip_##c##tget_##s(t, k / n / m, k / n % m, k % n));                         \
    }                                                                                                     \
    static inline void put_t##c##s(const vsip_##c##tview_##s *t, vsip_index k, number z)                  \
    {                                                                                                     \
        vsip_length m = vsip_##c##tgetylength_##s(t), n = vsip_##c##tgetxlength_##s(t);                   \
        vsip_##c##tput_##s(t, k / n / m, k / n % m, k % n, scalar_##c##s(z));                             \
    }                                                                                                     \
    static inline void drop_t##c##s(vsip_##c##tview_##s *t) { vsip_##c##talldestroy_##s(t); }

/* Tensors have the same ones. */
#define MATRIX_TYPES(X)                                                                                   \
    X(, f, REAL_IN, REAL_OUT) X(, d, REAL_IN, REAL_OUT) X(, i, REAL_IN, REAL_OUT)                         \
    X(, li, REAL_IN, REAL_OUT) X(, si, REAL_IN, REAL_OUT) X(, uc, REAL_IN, REAL_OUT)                      \
    X(, bl, REAL_IN, REAL_OUT) X(c, f, PAIR_IN, PAIR_OUT) X(c, d, PAIR_IN, PAIR_OUT)                      \
    X(c, i, PAIR_IN, PAIR_OUT)
#define VECTOR_TYPES(X)                                                                                   \
    MATRIX_TYPES(X) X(, vi, REAL_IN, REAL_OUT) X(, mi, PAIR_IN, INDEX_OUT) X(, ti, TRIPLE_IN, TRIPLE_OUT)

VECTOR_TYPES(VECTOR_HELPERS)
MATRIX_TYPES(MATRIX_HELPERS)
MATRIX_TYPES(TENSOR_HELPERS)

#define CASE(verb, rank, c, s)                                                                            \
    , vsip_##c##rank##view_##s * : verb##_##rank##c##s, const vsip_##c##rank##view_##s * : verb##_##rank##c##s
#define COUNT_V(c, s, in, out) CASE(count, v, c, s)
#define COUNT_M(c, s, in, out) CASE(count, m, c, s) CASE(count, t, c, s)
#define GET_V(c, s, in, out) CASE(get, v, c, s)
#define GET_M(c, s, in, out) CASE(get, m, c, s) CASE(get, t, c, s)
#define PUT_V(c, s, in, out) CASE(put, v, c, s)
#define PUT_M(c, s, in, out) CASE(put, m, c, s) CASE(put, t, c, s)
#define DROP_V(c, s, in, out) CASE(drop, v, c, s)
#define DROP_M(c, s, in, out) CASE(drop, m, c, s) CASE(drop, t, c, s)

/* These take a vector, a matrix or a tensor of any type. Elements are counted row by row. */
#define count(view) _Generic((view)VECTOR_TYPES(COUNT_V) MATRIX_TYPES(COUNT_M))(view)
#define get(view, k) _Generic((view)VECTOR_TYPES(GET_V) MATRIX_TYPES(GET_M))(view, k)
#define put(view, k, z) _Generic((view)VECTOR_TYPES(PUT_V) MATRIX_TYPES(PUT_M))(view, k, z)
#define drop(view) _Generic((view)VECTOR_TYPES(DROP_V) MATRIX_TYPES(DROP_M))(view)
#define fill(view, low, high) EACH(filled, count(view)) put(view, filled, random_number(low, high))
#define copy_out(view, numbers) EACH(copied, count(view))(numbers)[copied] = get(view, copied)

/* The helpers above for the program's type, as in MY(vector)(8), MY(scalar)(z) and MY(number)(x), and for the
   real and the complex type of its precision. */
#define HELPER(verb, c, s) HELPER_EXPANDED(verb, c, s)
#define HELPER_EXPANDED(verb, c, s) verb##_##c##s
#define MY_REAL(verb) HELPER(verb, , SUFFIX)
#define MY_COMPLEX(verb) HELPER(verb, c, SUFFIX)
#if IS_COMPLEX
#define MY MY_COMPLEX
#else
#define MY MY_REAL
#endif

#endif
