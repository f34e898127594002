/* types: f d */
/* Transforms against the defining sum, and the swap of their halves. */

#include "check.h"

enum { MOST = 400 };

static number input[MOST];

/* Checks `n` elements of a line, `step` apart, against `outputs` bins that are `out_step` apart. */
static void check_line(const number *x, vsip_length step, vsip_length n, const number *y, vsip_length out_step,
                       vsip_length outputs, vsip_fft_dir direction, double scale)
{
    double energy = 0;
    EACH(t, n) energy += pow(cabs(x[t * step]), 2);
    EACH(k, outputs) {
        long double complex sum = 0;
        EACH(t, n) sum += x[t * step] * cexp(direction * 2 * M_PI * I * (k * t % n) / n);
        /* 8 epsilon of the norm of the whole transform, and one more for the scale. */
        CLOSE(y[k * out_step], scale * sum, 9 * EPSILON * fabs(scale) * sqrt(n * energy));
    }
}

/* The same for the real samples that `n / 2 + 1` bins stand for. */
static void check_line_to_real(const number *bins, vsip_length step, vsip_length n, const number *y,
                               vsip_length out_step, double scale)
{
    number all[MOST];
    EACH(k, n) all[k] = k <= n / 2 ? bins[k * step] : conj(bins[(n - k) * step]);
    all[0] = creal(all[0]);
    all[n / 2] = creal(all[n / 2]);
    check_line(all, 1, n, y, out_step, n, VSIP_FFT_INV, scale);
}

static void check_attributes(R(fft) *fft, R(fft_attr) expected)
{
    R(fft_attr) actual;
    R(fft_getattr)(fft, &actual);
    CHECK(actual.input == expected.input && actual.output == expected.output);
    CHECK(actual.place == expected.place && actual.scale == expected.scale && actual.dir == expected.dir);
    CHECK(R(fft_destroy)(fft) == 0);
}

static void complex_vectors(vsip_length n, vsip_fft_dir direction, R(scalar) scale)
{
    number output[MOST];
    C(vview) *x = MY_COMPLEX(vector)(n), *y = MY_COMPLEX(vector)(n);
    R(fft) *out_of_place = R(ccfftop_create)(n, scale, direction, 0, VSIP_ALG_TIME);
    R(fft) *in_place = R(ccfftip_create)(n, scale, direction, 1, VSIP_ALG_NOISE);
    fill(x, -1, 1);
    copy_out(x, input);
    R(ccfftop)(out_of_place, x, y);
    R(ccfftip)(in_place, x);
    check_attributes(out_of_place, (R(fft_attr)){n, n, VSIP_FFT_OP, scale, direction});
    check_attributes(in_place, (R(fft_attr)){n, n, VSIP_FFT_IP, scale, direction});
    copy_out(y, output);
    check_line(input, 1, n, output, 1, n, direction, scale);
    copy_out(x, output);
    check_line(input, 1, n, output, 1, n, direction, scale);
    drop(x), drop(y);
}

static void real_vectors(vsip_length n, R(scalar) scale)
{
    number output[MOST];
    R(vview) *samples = MY_REAL(vector)(n);
    C(vview) *bins = MY_COMPLEX(vector)(n / 2 + 1);
    R(fft) *forward = R(rcfftop_create)(n, scale, 0, VSIP_ALG_SPACE);
    R(fft) *inverse = R(crfftop_create)(n, scale, 0, VSIP_ALG_TIME);
    fill(samples, -1, 1);
    copy_out(samples, input);
    R(rcfftop)(forward, samples, bins);
    copy_out(bins, output);
    check_line(input, 1, n, output, 1, n / 2 + 1, VSIP_FFT_FWD, scale);

    fill(bins, -1, 1);
    copy_out(bins, input);
    R(crfftop)(inverse, bins, samples);
    copy_out(samples, output);
    check_line_to_real(input, 1, n, output, 1, scale);
    check_attributes(forward, (R(fft_attr)){n, n / 2 + 1, VSIP_FFT_OP, scale, VSIP_FFT_FWD});
    check_attributes(inverse, (R(fft_attr)){n / 2 + 1, n, VSIP_FFT_OP, scale, VSIP_FFT_INV});
    drop(samples), drop(bins);
}

static void check_matrix_attributes(R(fftm) *fft, R(fftm_attr) expected)
{
    R(fftm_attr) actual;
    R(fftm_getattr)(fft, &actual);
    CHECK(actual.input.r == expected.input.r && actual.input.c == expected.input.c);
    CHECK(actual.output.r == expected.output.r && actual.output.c == expected.output.c);
    CHECK(actual.place == expected.place && actual.scale == expected.scale);
    CHECK(actual.dir == expected.dir && actual.major == expected.major);
    CHECK(R(fftm_destroy)(fft) == 0);
}

static void check_lines(C(mview) *y, vsip_length m, vsip_length n, vsip_major major, vsip_fft_dir direction,
                        double scale)
{
    number output[MOST];
    vsip_length rows = C(mgetcollength)(y), columns = C(mgetrowlength)(y);
    copy_out(y, output);
    if (major == VSIP_ROW)
        EACH(i, m) check_line(input + i * n, 1, n, output + i * columns, 1, columns, direction, scale);
    else
        EACH(j, n) check_line(input + j, n, m, output + j, n, rows, direction, scale);
}

static void complex_matrices(vsip_length m, vsip_length n, vsip_major major, vsip_fft_dir direction,
                             R(scalar) scale)
{
    C(mview) *x = MY_COMPLEX(matrix)(m, n), *y = MY_COMPLEX(matrix)(m, n);
    R(fftm) *out_of_place = R(ccfftmop_create)(m, n, scale, direction, major, 0, VSIP_ALG_TIME);
    R(fftm) *in_place = R(ccfftmip_create)(m, n, scale, direction, major, 0, VSIP_ALG_TIME);
    fill(x, -1, 1);
    copy_out(x, input);
    R(ccfftmop)(out_of_place, x, y);
    R(ccfftmip)(in_place, x);
    check_lines(y, m, n, major, direction, scale);
    check_lines(x, m, n, major, direction, scale);
    check_matrix_attributes(out_of_place, (R(fftm_attr)){{m, n}, {m, n}, VSIP_FFT_OP, scale, direction, major});
    check_matrix_attributes(in_place, (R(fftm_attr)){{m, n}, {m, n}, VSIP_FFT_IP, scale, direction, major});
    drop(x), drop(y);
}

static void real_matrices(vsip_length m, vsip_length n, vsip_major major, R(scalar) scale)
{
    number output[MOST];
    vsip_scalar_mi whole = {m, n}, half = {major == VSIP_ROW ? m : m / 2 + 1, major == VSIP_ROW ? n / 2 + 1 : n};
    R(mview) *samples = MY_REAL(matrix)(m, n);
    C(mview) *bins = MY_COMPLEX(matrix)(half.r, half.c);
    R(fftm) *forward = R(rcfftmop_create)(m, n, scale, major, 0, VSIP_ALG_TIME);
    R(fftm) *inverse = R(crfftmop_create)(m, n, scale, major, 0, VSIP_ALG_TIME);
    fill(samples, -1, 1);
    copy_out(samples, input);
    R(rcfftmop)(forward, samples, bins);
    check_lines(bins, m, n, major, VSIP_FFT_FWD, scale);

    fill(bins, -1, 1);
    copy_out(bins, input);
    R(crfftmop)(inverse, bins, samples);
    copy_out(samples, output);
    if (major == VSIP_ROW)
        EACH(i, m) check_line_to_real(input + i * half.c, 1, n, output + i * n, 1, scale);
    else
        EACH(j, n) check_line_to_real(input + j, n, m, output + j, n, scale);
    check_matrix_attributes(forward, (R(fftm_attr)){whole, half, VSIP_FFT_OP, scale, VSIP_FFT_FWD, major});
    check_matrix_attributes(inverse, (R(fftm_attr)){half, whole, VSIP_FFT_OP, scale, VSIP_FFT_INV, major});
    drop(samples), drop(bins);
}

/* Sets a window in place of an earlier one, and weighs `input` by it, in which its elements are `step` apart. */
#define SET_WINDOW(function, fft, length, x, step)                                                        \
    do {                                                                                                  \
        R(vview) *window = MY_REAL(vector)(length);                                                       \
        EACH(round, 2) {                                                                                  \
            fill(window, 0.5, 2);                                                                         \
            CHECK(function(window, fft) == fft);                                                          \
        }                                                                                                 \
        fill(x, -1, 1);                                                                                   \
        EACH(k, count(x)) input[k] = get(x, k) * get(window, k / (step) % (length));                      \
        fill(window, 5, 6);                                                                               \
        drop(window);                                                                                     \
    } while (0)

static void windowed_vectors(vsip_length n)
{
    number output[MOST];
    C(vview) *x = MY_COMPLEX(vector)(n), *bins = MY_COMPLEX(vector)(n / 2 + 1);
    R(vview) *samples = MY_REAL(vector)(n);
    R(fft) *both = R(ccfftip_create)(n, 2, VSIP_FFT_INV, 0, VSIP_ALG_TIME);
    R(fft) *forward = R(rcfftop_create)(n, 1, 0, VSIP_ALG_TIME), *inverse = R(crfftop_create)(n, 1, 0, VSIP_ALG_TIME);
    SET_WINDOW(R(fft_setwindow), both, n, x, 1);
    R(ccfftip)(both, x);
    copy_out(x, output);
    check_line(input, 1, n, output, 1, n, VSIP_FFT_INV, 2);

    SET_WINDOW(R(fft_setwindow), forward, n, samples, 1);
    R(rcfftop)(forward, samples, bins);
    copy_out(bins, output);
    check_line(input, 1, n, output, 1, n / 2 + 1, VSIP_FFT_FWD, 1);

    SET_WINDOW(R(fft_setwindow), inverse, n / 2 + 1, bins, 1);
    R(crfftop)(inverse, bins, samples);
    copy_out(samples, output);
    check_line_to_real(input, 1, n, output, 1, 1);
    R(fft_destroy)(both), R(fft_destroy)(forward), R(fft_destroy)(inverse);
    drop(x), drop(bins), drop(samples);
}

static void windowed_matrices(vsip_length m, vsip_length n, vsip_major major)
{
    int by_rows = major == VSIP_ROW;
    C(mview) *x = MY_COMPLEX(matrix)(m, n), *y = MY_COMPLEX(matrix)(m, n);
    C(mview) *bins = MY_COMPLEX(matrix)(by_rows ? m : m / 2 + 1, by_rows ? n / 2 + 1 : n);
    R(mview) *samples = MY_REAL(matrix)(m, n);
    R(fftm) *both = R(ccfftmop_create)(m, n, 1, VSIP_FFT_FWD, major, 0, VSIP_ALG_TIME);
    R(fftm) *forward = R(rcfftmop_create)(m, n, 0.5, major, 0, VSIP_ALG_TIME);
    SET_WINDOW(R(fftm_setwindow), both, by_rows ? n : m, x, by_rows ? 1 : n);
    R(ccfftmop)(both, x, y);
    check_lines(y, m, n, major, VSIP_FFT_FWD, 1);

    SET_WINDOW(R(fftm_setwindow), forward, by_rows ? n : m, samples, by_rows ? 1 : n);
    R(rcfftmop)(forward, samples, bins);
    check_lines(bins, m, n, major, VSIP_FFT_FWD, 0.5);
    R(fftm_destroy)(both), R(fftm_destroy)(forward);
    drop(x), drop(y), drop(bins), drop(samples);
}

static vsip_length kernels(void)
{
    vsip_ext_stats stats;
    vsip_ext_getstats(&stats);
    return stats.cpu_kernels + stats.gpu_kernels;
}

/* A filter that delays each row by one place. */
static void fast_convolution_is_one_kernel(void)
{
    enum { M = 65, N = 64 };
    C(mview) *x = C(mcreate)(M, N, VSIP_ROW, VSIP_MEM_NONE), *h = C(mcreate)(M, N, VSIP_ROW, VSIP_MEM_NONE);
    C(mview) *y = C(mcreate)(M, N, VSIP_ROW, VSIP_MEM_NONE);
    R(fftm) *forward = R(ccfftmop_create)(M, N, 1, VSIP_FFT_FWD, VSIP_ROW, 0, VSIP_ALG_TIME);
    R(fftm) *inverse = R(ccfftmip_create)(M, N, 1.0 / N, VSIP_FFT_INV, VSIP_ROW, 0, VSIP_ALG_TIME);
    fill(x, -1, 1);
    EACH(k, M * N) put(h, k, cexp(-2 * M_PI * I * (k % N) / N));
    /* The first pass also stores the operands. */
    EACH(pass, 2) {
        vsip_length before = kernels();
        R(ccfftmop)(forward, x, y);
        C(mmul)(y, h, y);
        R(ccfftmip)(inverse, y);
        vsip_complete();
        CHECK(pass == 0 || kernels() == before + 1);
    }
    EACH(k, M * N) CLOSE(get(y, k), get(x, k / N * N + (k + N - 1) % N), 20 * EPSILON * sqrt(2 * N));
    R(fftm_destroy)(forward), R(fftm_destroy)(inverse);
    drop(x), drop(h), drop(y);
}

#define CHECK_SWAP(swap, view, m, n)                                                                      \
    do {                                                                                                  \
        __auto_type x = view;                                                                             \
        fill(x, -1, 1);                                                                                   \
        copy_out(x, input);                                                                               \
        swap(x);                                                                                          \
        EACH(i, m) EACH(j, n) EQUAL(get(x, i * n + j), input[(i + m / 2) % m * n + (j + n / 2) % n]);     \
        drop(x);                                                                                          \
    } while (0)

static void swaps(vsip_length m, vsip_length n)
{
    CHECK_SWAP(R(vfreqswap), MY_REAL(vector)(n), 1, n);
    CHECK_SWAP(C(vfreqswap), MY_COMPLEX(vector)(n), 1, n);
    CHECK_SWAP(R(mfreqswap), MY_REAL(matrix)(m, n), m, n);
    CHECK_SWAP(C(mfreqswap), MY_COMPLEX(matrix)(m, n), m, n);
}

int main(void)
{
    vsip_init(NULL);
    const vsip_length lengths[] = {1, 2, 7, 12, 17, 64};
    EACH(k, 6) {
        vsip_length n = lengths[k];
        complex_vectors(n, VSIP_FFT_FWD, k % 2 ? 1 : -0.3);
        complex_vectors(n, VSIP_FFT_INV, k % 2 ? 1.0 / n : 1);
        real_vectors(2 * n, k % 2 ? 1 : 0.3);
    }
    EACH(major, 2) {
        complex_matrices(3, 10, major, VSIP_FFT_FWD, 1);
        complex_matrices(5, 1, major, VSIP_FFT_INV, 0.2);
        complex_matrices(8, 6, major, VSIP_FFT_INV, 1);
        real_matrices(6, 16, major, 1);
        windowed_matrices(4, 10, major), windowed_matrices(6, 6, major);
    }
    real_matrices(3, 2, VSIP_ROW, 0.5);
    real_matrices(12, 5, VSIP_COL, -2);
    windowed_vectors(2), windowed_vectors(60);
    fast_convolution_is_one_kernel();
    swaps(1, 1), swaps(4, 7), swaps(5, 30);
    CHECK(R(fft_destroy)(NULL) == 0 && R(fftm_destroy)(NULL) == 0);
    return finish();
}
