/* types: f d i li si */
/* Histograms against a plain count. */

#include "check.h"

enum { MAX_BINS = 80 };

typedef R(scalar) real;

static vsip_index bin_of(real x, real low, real high, vsip_length bins)
{
    if (x < low || x >= high)
        return x < low ? 0 : bins - 1;
#if IS_FLOAT
    return 1 + floorl((bins - 2) * ((long double)x - low) / ((long double)high - low));
#else
    return 1 + (bins - 2) * ((__int128)x - low) / ((__int128)high - low);
#endif
}

/* Counts a vector, and then a matrix on top of that, both of these values. */
static void check_counts(const real *values, vsip_length rows, vsip_length columns, real low, real high,
                         vsip_length bins)
{
    int expected[MAX_BINS] = {0};
    R(vview) *vector = MY(vector)(rows * columns), *counts = MY(vector)(bins);
    R(mview) *matrix = MY(matrix)(rows, columns);
    EACH(k, rows * columns) {
        R(vput)(vector, k, values[k]);
        R(mput)(matrix, k / columns, k % columns, values[k]);
        if (!isnan((double)values[k]))
            expected[bin_of(values[k], low, high, bins)]++;
    }
    fill(counts, 1, 9);
    R(vhisto)(vector, low, high, VSIP_HIST_RESET, counts);
    EACH(k, bins) EQUAL(get(counts, k), expected[k]);
    R(mhisto)(matrix, low, high, VSIP_HIST_ACCUM, counts);
    R(vhisto)(vector, low, high, VSIP_HIST_ACCUM, counts);
    EACH(k, bins) EQUAL(get(counts, k), 3 * expected[k]);
    R(mhisto)(matrix, low, high, VSIP_HIST_RESET, counts);
    EACH(k, bins) EQUAL(get(counts, k), expected[k]);
    drop(vector), drop(matrix), drop(counts);
}

static void random_values(vsip_length rows, vsip_length columns, vsip_length bins)
{
    real values[rows * columns];
    EACH(k, rows * columns) values[k] = 200 * uniform() - 100;
    check_counts(values, rows, columns, -71, 83, bins);
}

/* 49 is the first whole number whose reciprocal, times itself, is not 1. */
static void values_on_every_edge(void)
{
    real values[52];
    EACH(k, 52) values[k] = (int)k - 4;
    check_counts(values, 4, 13, -3, 46, 51);
    check_counts(values, 4, 13, -3, 46, 9);
}

#if IS_FLOAT
static void extreme_values(void)
{
    real values[] = {NAN, INFINITY, -INFINITY, -0.0, 1 - EPSILON / 2, 1, -1000, -1000 * (1 + EPSILON)};
    check_counts(values, 2, 4, -1000, 1, 12);
}
#else
/* Each side of each edge, in the widest range. */
static void extreme_values(void)
{
    enum { INNER = 7 };
    const real high = ULONG_MAX >> (65 - 8 * sizeof(real)), low = -high - 1;
    real values[4 * INNER];
    EACH(k, INNER) {
        real edge = low + ((__int128)high - low) * k / INNER;
        memcpy(values + 4 * k, (real[]){edge, edge + 1, edge + 2, high - k}, 4 * sizeof(real));
    }
    check_counts(values, INNER, 4, low, high, INNER + 2);
}
#endif

static void in_place(void)
{
    R(vview) *x = MY(vector)(4);
    EACH(k, 4) put(x, k, 2 * k);
    R(vhisto)(x, 1, 9, VSIP_HIST_ACCUM, x);
    CHECK(get(x, 0) == 1 && get(x, 1) == 4 && get(x, 2) == 5 && get(x, 3) == 6);
    drop(x);
}

int main(void)
{
    vsip_init(NULL);
    random_values(1, 1, 3);
    random_values(2, 3, MAX_BINS);
    random_values(31, 17, 5);
    random_values(31, 17, MAX_BINS);
    values_on_every_edge();
    extreme_values();
    in_place();
    return finish();
}
