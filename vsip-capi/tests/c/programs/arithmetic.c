/* types: f d cf cd */

#include "by_element.h"

#define QUOTIENT (IS_COMPLEX ? WITHIN(8) : EXACT)

/* Each part on its own, where C would make the divisor complex. */
static number over_real(number a, number b) { return CMPLX(creal(a) / creal(b), cimag(a) / creal(b)); }
static number over(number a, number b) { return IS_COMPLEX ? a / b : over_real(a, b); }

static void views_and_scalars(void)
{
    T(scalar) alpha = MY(scalar)(draw());
    number s = MY(number)(alpha);
    R(scalar) weight = 0.3;
    BOTH(, add, (x, y, r), a + b, EXACT)
    BOTH(, sub, (x, y, r), a - b, EXACT)
    BOTH(, mul, (x, y, r), times(a, b), EXACT)
    BOTH(, div, (x, y, r), over(a, b), QUOTIENT)
    BOTH(, neg, (x, r), -a, EXACT)
    BOTH(, recip, (x, r), over(1, a), QUOTIENT)
    BOTH(s, add, (alpha, x, r), s + a, EXACT)
    BOTH(s, sub, (alpha, x, r), s - a, EXACT)
    BOTH(s, mul, (alpha, x, r), times(s, a), EXACT)
    BOTH(s, div, (alpha, x, r), over(s, a), QUOTIENT)
    BOTH(, expoavg, (weight, y, r), times(weight, b) + times(1 - weight, before), EXACT)
    BOTH(, fill, (alpha, r), s, EXACT)
#if IS_COMPLEX
    BOTH(, jmul, (x, y, r), times(a, conj(b)), EXACT)
    BOTH(, conj, (x, r), conj(a), EXACT)
    BOTH(, rsdiv, (x, weight, r), over_real(a, weight), EXACT)
#else
    BOTH(, sq, (x, r), a * a, EXACT)
    BOTH(, sdiv, (x, weight, r), over_real(a, weight), EXACT)
    VECTOR(R(vramp)(alpha, weight, r), s + times(k, weight), EXACT)
#endif
}

/* These are exact only if no product and sum are fused. */
static void three_operands(void)
{
    T(scalar) beta = MY(scalar)(draw()), gamma = MY(scalar)(draw());
    number s = MY(number)(beta), t = MY(number)(gamma);
    VECTOR(T(vam)(x, y, z, r), times(rounded(a + b), c), EXACT)
    VECTOR(T(vsbm)(x, y, z, r), times(rounded(a - b), c), EXACT)
    VECTOR(T(vsam)(x, beta, z, r), times(rounded(a + s), c), EXACT)
    VECTOR(T(vma)(x, y, z, r), times(a, b) + c, EXACT)
    VECTOR(T(vmsb)(x, y, z, r), times(a, b) - c, EXACT)
    VECTOR(T(vmsa)(x, y, gamma, r), times(a, b) + t, EXACT)
    VECTOR(T(vsma)(x, beta, z, r), times(a, s) + c, EXACT)
    VECTOR(T(vsmsa)(x, beta, gamma, r), times(a, s) + t, EXACT)
}

#define TIMES_LINES(KIND, function)                                                                       \
    EACH(by_columns, 2) EACH(is_in_place, 2) {                                                            \
        __auto_type factors = KIND(vector)(by_columns ? ROWS : COLUMNS);                                  \
        T(mview) *x = MY(matrix)(ROWS, COLUMNS), *apart = MY(matrix)(ROWS, COLUMNS);                      \
        T(mview) *r = is_in_place ? x : apart;                                                            \
        DRAW(factors, a);                                                                                 \
        DRAW(x, b);                                                                                       \
        function(factors, x, by_columns ? VSIP_COL : VSIP_ROW, r);                                        \
        EACH(k, count(r)) EQUAL(get(r, k), times(a[by_columns ? k / COLUMNS : k % COLUMNS], b[k]));       \
        drop(factors), drop(x), drop(apart);                                                              \
    }

#if IS_COMPLEX
static void real_with_complex(void)
{
    R(scalar) s = -1.7;
    TRY_BOTH(MY, MY_REAL, MY, R, rc, add, (y, x, r), b + a, EXACT)
    TRY_BOTH(MY, MY_REAL, MY, R, rc, sub, (y, x, r), b - a, EXACT)
    TRY_BOTH(MY, MY_REAL, MY, R, rc, mul, (y, x, r), times(b, a), EXACT)
    TRY_BOTH(MY, MY_REAL, MY, R, rc, div, (y, x, r), b / a, QUOTIENT)
    TRY_BOTH(MY, MY_REAL, MY, R, cr, sub, (x, y, r), a - b, EXACT)
    TRY_BOTH(MY, MY_REAL, MY, R, cr, div, (x, y, r), over_real(a, b), EXACT)
    TRY_BOTH(MY, MY, MY, R, rsc, add, (s, x, r), s + a, EXACT)
    TRY_BOTH(MY, MY, MY, R, rsc, sub, (s, x, r), s - a, EXACT)
    TRY_BOTH(MY, MY, MY, R, rsc, mul, (s, x, r), times(s, a), EXACT)
    TRY_BOTH(MY, MY, MY, R, rsc, div, (s, x, r), s / a, QUOTIENT)
    TIMES_LINES(MY_REAL, R(rvcmmul))
}

static void a_real_factor_keeps_the_parts_apart(void)
{
    C(vview) *x = MY(vector)(1);
    put(x, 0, CMPLX(INFINITY, 3));
    R(rscvmul)(2, x, x);
    CHECK(get(x, 0) == CMPLX(INFINITY, 6));
    drop(x);
}
#else
static void division_by_zero_is_as_in_c(void)
{
    R(vview) *x = MY(vector)(3), *zeros = MY(vector)(3);
    R(vramp)(-1, 1, x), R(vfill)(0, zeros);
    R(vdiv)(x, zeros, x);
    CHECK(get(x, 0) == -INFINITY && isnan(creal(get(x, 1))) && get(x, 2) == INFINITY);
    drop(x), drop(zeros);
}
#endif

static vsip_length kernels(void)
{
    vsip_ext_stats stats;
    vsip_ext_getstats(&stats);
    return stats.cpu_kernels + stats.gpu_kernels;
}

static void a_chain_is_one_kernel(void)
{
    enum { N = 5000 };
    T(vview) *x = T(vcreate)(N, VSIP_MEM_NONE), *r = T(vcreate)(N, VSIP_MEM_NONE);
    T(scalar) two = MY(scalar)(2);
    EACH(k, N) put(x, k, 4);
    EQUAL(MY(number)(T(vsumval)(x)), 4 * N);
    vsip_length before = kernels();
    T(vfill)(two, r), T(vma)(x, r, x, r), T(svsub)(two, r, r), T(vexpoavg)(0.5, x, r), T(vneg)(r, r);
    EQUAL(MY(number)(T(vsumval)(r)), 3 * N);
    EQUAL(kernels() - before, 1);
    drop(x), drop(r);
}

int main(void)
{
    vsip_init(NULL);
    draw_from(-3, 3, 0);
    views_and_scalars();
    three_operands();
    TIMES_LINES(MY, T(vmmul))
#if IS_COMPLEX
    real_with_complex();
    a_real_factor_keeps_the_parts_apart();
#else
    division_by_zero_is_as_in_c();
#endif
    a_chain_is_one_kernel();
    return finish();
}
