/* What the tests of filters, convolutions and correlations share. */

#ifndef KERNELS_H
#define KERNELS_H

#include "check.h"

/* Adds the second half to the `given` taps of a symmetric kernel, and returns the whole length. */
static inline vsip_length unfold(number *taps, vsip_length given, vsip_symmetry symmetry)
{
    vsip_length whole = symmetry == VSIP_NONSYM ? given : 2 * given - (symmetry == VSIP_SYM_EVEN_LEN_ODD);
    EACH(k, whole - given) taps[whole - 1 - k] = conj(taps[k]);
    return whole;
}

/* Whether the complex filter under test has real taps. EITHER calls the function for that, or the usual one. */
static int taps_are_real __attribute__((unused));
#if IS_COMPLEX
#define EITHER(name, ...) (taps_are_real ? R(rc##name)(__VA_ARGS__) : C(name)(__VA_ARGS__))
#define CREATE_EITHER(name, real_kernel, kernel, ...)                                                     \
    (taps_are_real ? (void *)R(rc##name)(real_kernel, __VA_ARGS__) : (void *)C(name)(kernel, __VA_ARGS__))
#else
#define EITHER(name, ...) R(name)(__VA_ARGS__)
#define CREATE_EITHER(name, real_kernel, kernel, ...) R(name)(kernel, __VA_ARGS__)
#endif

/* The place of a convolution's first output in the full one, and the number of outputs. */
static inline vsip_index first_output(vsip_length m, vsip_support_region support)
{
    return (vsip_index[]){0, m / 2, m - 1}[support];
}

static inline vsip_length count_outputs(vsip_length m, vsip_length n, vsip_length step, vsip_support_region support)
{
    return (vsip_index[]){(n + m - 2) / step, (n - 1) / step, (n - 1) / step - (m - 1) / step}[support] + 1;
}

static inline double norm(const number *x, vsip_length n)
{
    double energy = 0;
    EACH(k, n) energy += creal(x[k] * conj(x[k]));
    return sqrt(energy);
}

/* One output of a convolution, and the limit on its error. */
typedef struct {
    number value;
    double limit;
    vsip_length terms;
} output;

/* Output `place` of the full convolution of `m` taps and `n` samples. Long taps may go through transforms,
   unless the hint forbids that. */
static inline output convolved(const number *taps, vsip_length m, const number *x, vsip_length n, vsip_index place,
                               vsip_alg_hint hint)
{
    long double complex sum = 0;
    double magnitudes = 0;
    vsip_length terms = 0;
    for (vsip_index k = place < n ? 0 : place - n + 1; k < m && k <= place; k++, terms++) {
        sum += (long double complex)taps[k] * x[place - k];
        magnitudes += cabs(taps[k] * x[place - k]);
    }
    double limit = (2 * m + 2) * EPSILON * magnitudes;
    if (m > 64 && hint != VSIP_ALG_NOISE)
        limit = fmax(limit, 8 * EPSILON * norm(taps, m) * norm(x, n));
    return (output){sum, limit, terms};
}

/* All the kernels so far, on either device. */
static inline vsip_length kernels_run(void)
{
    vsip_ext_stats stats;
    vsip_ext_getstats(&stats);
    return stats.cpu_kernels + stats.gpu_kernels;
}

#endif
