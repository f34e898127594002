/* types: f d cf cd */
/* Convolutions and correlations of matrices against the defining sums. */

#include "kernels.h"

enum { MOST = 900 };

static number taps[MOST], samples[MOST];

static int is_size(vsip_scalar_mi size, vsip_length rows, vsip_length columns)
{
    return size.r == rows && size.c == columns;
}

/* The sum of `taps[u, v] * samples[row + sign * u, column + sign * v]`, with zeros beyond the edges. */
static output weighted(vsip_scalar_mi kernel, vsip_scalar_mi data, long row, long column, long sign)
{
    long double complex sum = 0;
    double magnitudes = 0;
    vsip_length terms = 0;
    EACH(u, kernel.r) EACH(v, kernel.c) {
        /* A negative place wraps to a large one. */
        vsip_index i = row + sign * u, j = column + sign * v;
        if (i < data.r && j < data.c) {
            long double complex term = (long double complex)taps[u * kernel.c + v] * samples[i * data.c + j];
            sum += term, magnitudes += cabsl(term), terms++;
        }
    }
    return (output){sum, (2 * kernel.r * kernel.c + 2) * EPSILON * magnitudes, terms};
}

/* Sets `taps` to the whole kernel, of which `given` is the first quadrant if it is symmetric. */
static vsip_scalar_mi unfold_both(T(mview) *given, vsip_symmetry symmetry)
{
    vsip_length rows = T(mgetcollength)(given), columns = T(mgetrowlength)(given);
    vsip_scalar_mi whole = {0, 0};
    number line[MOST];
    EACH(i, rows) {
        EACH(j, columns) line[j] = taps_are_real ? creal(get(given, i * columns + j)) : get(given, i * columns + j);
        whole.c = unfold(line, columns, symmetry);
        EACH(j, whole.c) taps[i * whole.c + j] = line[j];
    }
    EACH(j, whole.c) {
        EACH(i, rows) line[i] = taps[i * whole.c + j];
        whole.r = unfold(line, rows, symmetry);
        EACH(i, whole.r) taps[i * whole.c + j] = line[i];
    }
    return whole;
}

static void convolution(vsip_scalar_mi given, vsip_symmetry symmetry, vsip_scalar_mi data, vsip_length step,
                        vsip_support_region support)
{
    T(mview) *kernel = MY(matrix)(given.r, given.c);
    R(mview) *real_kernel = MY_REAL(matrix)(given.r, given.c);
    fill(kernel, -1, 1);
    EACH(k, count(kernel)) put(real_kernel, k, get(kernel, k));
    vsip_scalar_mi whole = unfold_both(kernel, symmetry);
    void *filter = CREATE_EITHER(conv2d_create, real_kernel, kernel, symmetry,
                                 data.r, data.c, step, support, 0, VSIP_ALG_TIME);
    EACH(k, count(kernel)) put(real_kernel, k, 5), put(kernel, k, 5);
    drop(kernel), drop(real_kernel);

    vsip_length rows = count_outputs(whole.r, data.r, step, support);
    vsip_length columns = count_outputs(whole.c, data.c, step, support);
    R(conv2d_attr) is;
    EITHER(conv2d_getattr, filter, &is);
    CHECK(is_size(is.kernel_size, whole.r, whole.c) && is_size(is.in_size, data.r, data.c));
    CHECK(is_size(is.out_size, rows, columns) && is.symm == symmetry && is.support == support && is.decimation == step);

    EACH(call, 2) {
        T(mview) *x = MY(matrix)(data.r, data.c);
        T(mview) *y = call && is_size(data, rows, columns) ? x : MY(matrix)(rows, columns);
        fill(x, -1, 1);
        copy_out(x, samples);
        EITHER(convolve2d, filter, x, y);
        EACH(i, rows) EACH(j, columns) {
            output sum = weighted(whole, data, first_output(whole.r, support) + i * step,
                                  first_output(whole.c, support) + j * step, -1);
            CLOSE(get(y, i * columns + j), sum.value, sum.limit);
        }
        if (y != x)
            drop(y);
        drop(x);
    }
    CHECK(EITHER(conv2d_destroy, filter) == 0);
}

static void correlation(vsip_scalar_mi size, vsip_scalar_mi data, vsip_support_region support)
{
    vsip_length rows = count_outputs(size.r, data.r, 1, support), columns = count_outputs(size.c, data.c, 1, support);
    long above = (long[]){size.r - 1, size.r / 2, 0}[support], left = (long[]){size.c - 1, size.c / 2, 0}[support];
    T(corr2d) *filter = T(corr2d_create)(size.r, size.c, data.r, data.c, support, 0, VSIP_ALG_TIME);
    T(corr2d_attr) is;
    T(corr2d_getattr)(filter, &is);
    CHECK(is_size(is.ref_size, size.r, size.c) && is_size(is.data_size, data.r, data.c));
    CHECK(is_size(is.out_size, rows, columns) && is.support == support);

    EACH(bias, 2) {
        T(mview) *reference = MY(matrix)(size.r, size.c), *x = MY(matrix)(data.r, data.c);
        T(mview) *y = MY(matrix)(rows, columns);
        fill(reference, -1, 1);
        fill(x, -1, 1);
        copy_out(reference, taps);
        EACH(k, count(x)) samples[k] = conj(get(x, k));
        T(correlate2d)(filter, bias, reference, x, y);
        drop(reference), drop(x);
        EACH(i, rows) EACH(j, columns) {
            output sum = weighted(size, data, i - above, j - left, 1);
            double divisor = bias == VSIP_UNBIASED ? sum.terms : 1;
            CLOSE(get(y, i * columns + j), sum.value / divisor, (sum.limit + EPSILON * cabs(sum.value)) / divisor);
        }
        drop(y);
    }
    CHECK(T(corr2d_destroy)(filter) == 0);
}

int main(int argc, char **argv)
{
    static const struct {
        vsip_scalar_mi given, data;
        vsip_symmetry symmetry;
        vsip_length step;
    } cases[] = {
        {{2, 3}, {5, 8}, VSIP_NONSYM, 1},           {{2, 3}, {7, 9}, VSIP_SYM_EVEN_LEN_ODD, 2},
        {{2, 1}, {4, 7}, VSIP_SYM_EVEN_LEN_EVEN, 3}, {{1, 1}, {1, 1}, VSIP_SYM_EVEN_LEN_ODD, 1},
        {{5, 4}, {5, 4}, VSIP_NONSYM, 2},           {{1, 4}, {3, 6}, VSIP_NONSYM, UINT32_MAX},
        {{9, 10}, {13, 20}, VSIP_NONSYM, 1},
    };
    int is_brief = argc > 1 && strcmp(argv[1], "--brief") == 0;
    vsip_init(NULL);
    EACH(k, is_brief ? 2 : sizeof cases / sizeof *cases) EACH(support, 3) {
        for (taps_are_real = 0; taps_are_real <= IS_COMPLEX; taps_are_real++)
            convolution(cases[k].given, cases[k].symmetry, cases[k].data, cases[k].step, support);
        correlation(cases[k].given, cases[k].data, support);
    }
    CHECK(T(conv2d_destroy)(NULL) == 0 && T(corr2d_destroy)(NULL) == 0);
    return finish();
}
