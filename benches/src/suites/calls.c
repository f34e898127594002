/* Times calls from C, each through a read of its result. Its arguments are the length of the large vectors, and the scale
 * of the other jobs. It prints each case with its seconds, its bytes and its operations. The
 * case of a plain loop starts with an asterisk. */

#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <string.h>
#include <time.h>
#include <vsip.h>

enum { BATCHES = 7 };

static volatile float sink;

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Prints the median time of `step`, in batches of `steps` that each end with `read`, after one batch to warm up. */
#define TIME(name, bytes, operations, steps, step, read)                                                  \
    do {                                                                                                  \
        double times[1 + BATCHES];                                                                        \
        for (int batch = 0; batch <= BATCHES; batch++) {                                                  \
            double start = seconds();                                                                     \
            for (vsip_index k = 0; k < (vsip_index)(steps); k++) {                                        \
                step;                                                                                     \
            }                                                                                             \
            read;                                                                                         \
            times[batch] = (seconds() - start) / (steps);                                                 \
        }                                                                                                 \
        qsort(times + 1, BATCHES, sizeof(double), ascending);                                             \
        printf("%s\t%g\t%g\t%g\n", name, times[1 + BATCHES / 2], (double)(bytes), (double)(operations));  \
    } while (0)

static vsip_vview_f *random_vector(vsip_length n)
{
    vsip_randstate *state = vsip_randcreate(n, 1, 1, VSIP_PRNG);
    vsip_vview_f *v = vsip_vcreate_f(n, VSIP_MEM_NONE);
    vsip_vrandu_f(state, v);
    vsip_randdestroy(state);
    sink = vsip_vget_f(v, 0);
    return v;
}

/* These are too small to have a limit worth stating. */
static void short_vectors(void)
{
    vsip_vview_f *a = random_vector(16), *b = random_vector(16), *c = random_vector(16);
    vsip_vview_f *wide = random_vector(64), *part = vsip_vsubview_f(wide, 8, 16);
    TIME("vadd on 16 elements, read at the end", 0, 0, 20000, vsip_vadd_f(a, b, c), sink = vsip_vget_f(c, 0));
    TIME("the same in place", 0, 0, 20000, vsip_vadd_f(a, c, c), sink = vsip_vget_f(c, 0));
    TIME("the same in a subview", 0, 0, 20000, vsip_vadd_f(a, part, part), sink = vsip_vget_f(part, 0));
    TIME("vadd on 16 elements, read each time", 0, 0, 20000, (vsip_vadd_f(a, b, c), sink = vsip_vget_f(c, 0)), (void)0);
    vsip_vdestroy_f(part), vsip_valldestroy_f(wide);
    vsip_valldestroy_f(a), vsip_valldestroy_f(b), vsip_valldestroy_f(c);
}

/* What a library with no checks would run. */
__attribute__((noipa)) static void plain_vsma(const float *a, long a_step, float beta, const float *c, long c_step,
                                              float *result, long step, long n)
{
    for (long k = 0; k < n; k++) result[k * step] = a[k * a_step] * beta + c[k * c_step];
}

__attribute__((noipa)) static float plain_vdot(const float *a, long a_step, const float *b, long b_step, long n)
{
    float sum = 0;
    for (long k = 0; k < n; k++) sum += a[k * a_step] * b[k * b_step];
    return sum;
}

static void columns(vsip_length n)
{
    enum { WIDTH = 5 };
    vsip_vview_f *all = random_vector(n * WIDTH), *x = vsip_vbind_f(vsip_vgetblock_f(all), 0, WIDTH, n);
    vsip_vview_f *y = vsip_vbind_f(vsip_vgetblock_f(all), 1, WIDTH, n);
    float *plain = malloc(n * WIDTH * sizeof(float));
    char name[64];
    vsip_vcopyto_user_f(all, plain);
    snprintf(name, sizeof name, "*vsma on two columns of %lu", n);
    TIME(name + 1, 0, 0, 2000, vsip_vsma_f(x, 0.5f, y, y), sink = vsip_vget_f(y, 0));
    TIME(name, 0, 0, 2000, plain_vsma(plain, WIDTH, 0.5f, plain + 1, WIDTH, plain + 1, WIDTH, n), (void)0);
    snprintf(name, sizeof name, "*vdot on two columns of %lu", n);
    TIME(name + 1, 0, 0, 2000, sink = vsip_vdot_f(x, y), (void)0);
    TIME(name, 0, 0, 2000, sink = plain_vdot(plain, WIDTH, plain + 1, WIDTH, n), (void)0);
    free(plain), vsip_vdestroy_f(x), vsip_vdestroy_f(y), vsip_valldestroy_f(all);
}

/* Householder's QR, a column at a time, as ported programs have it. It leaves R in `a`. */
static void reflect(vsip_mview_f *a, vsip_length n)
{
    for (vsip_index j = 0; j + 1 < n; j++) {
        vsip_vview_f *v = vsip_vbind_f(vsip_mgetblock_f(a), j * n + j, n, n - j), *other = vsip_vcloneview_f(v);
        float first = vsip_vget_f(v, 0), norm = copysignf(sqrtf(vsip_vsumsqval_f(v)), first);
        vsip_vput_f(v, 0, first + norm);
        for (vsip_index k = j + 1; k < n; k++) {
            vsip_vputoffset_f(other, j * n + k);
            vsip_vsma_f(v, -vsip_vdot_f(v, other) / (norm * (first + norm)), other, other);
        }
        vsip_vfill_f(0, v), vsip_vput_f(v, 0, -norm);
        vsip_vdestroy_f(v), vsip_vdestroy_f(other);
    }
}

static void reflect_plainly(float *a, long n)
{
    for (long j = 0; j + 1 < n; j++) {
        float *v = a + j * n + j, first = *v, norm = copysignf(sqrtf(plain_vdot(v, n, v, n, n - j)), first);
        *v = first + norm;
        for (float *other = v + 1; other < v + n - j; other++)
            plain_vsma(v, n, -plain_vdot(v, n, other, n, n - j) / (norm * (first + norm)), other, n, other, n, n - j);
        for (long k = 0; k < n - j; k++) v[k * n] = k ? 0 : -norm;
    }
}

static void factorisation(void)
{
    enum { N = 50 };
    static float given[N * N], plain[N * N];
    vsip_vview_f *original = random_vector(N * N), *all = random_vector(N * N);
    vsip_mview_f *a = vsip_mbind_f(vsip_vgetblock_f(all), 0, N, N, 1, N);
    vsip_vcopyto_user_f(original, given);
    TIME("a subview, made and destroyed", 0, 0, 20000, vsip_vdestroy_f(vsip_mrowview_f(a, k % N)), (void)0);
    TIME("Householder QR of 50 × 50, in vector calls", 0, 0, 3, (vsip_vcopy_f_f(original, all), reflect(a, N)), (void)0);
    TIME("*Householder QR of 50 × 50, in vector calls", 0, 0, 3, (memcpy(plain, given, sizeof plain), reflect_plainly(plain, N)),
         (void)0);
    vsip_mdestroy_f(a), vsip_valldestroy_f(all), vsip_valldestroy_f(original);
}

static void elements(vsip_length n)
{
    vsip_vview_f *v = random_vector(n);
    /* The call after each batch sends the elements to the block's device, and makes the next batch fetch them. */
    TIME("vput, in a loop over 2^20", 0, 0, n, vsip_vput_f(v, k, k), (vsip_vneg_f(v, v), vsip_complete()));
    TIME("vget, in a loop over 2^20", 0, 0, n, sink = vsip_vget_f(v, k), (vsip_vneg_f(v, v), vsip_complete()));
    vsip_valldestroy_f(v);
}

static void rows(vsip_length count)
{
    enum { COLUMNS = 4096 };
    vsip_vview_f *all = random_vector(count * COLUMNS), *row = vsip_vsubview_f(all, 0, COLUMNS);
    vsip_vview_f *b = random_vector(COLUMNS), *temporary = random_vector(COLUMNS);
    TIME("vmul and vadd on a row of 8192 × 4096", 16 * COLUMNS, 0, 4096,
         (vsip_vputoffset_f(row, k % count * COLUMNS), vsip_vmul_f(row, b, temporary), vsip_vadd_f(row, b, row)),
         sink = vsip_vget_f(temporary, 0) + vsip_vget_f(row, 0));
    vsip_vdestroy_f(row), vsip_valldestroy_f(all), vsip_valldestroy_f(b), vsip_valldestroy_f(temporary);
}

static void multiply_and_add(vsip_length n)
{
    vsip_vview_f *a = random_vector(n), *b = random_vector(n), *c = vsip_vcreate_f(n, VSIP_MEM_NONE);
    TIME("vsma, 2^27", 12 * n, 0, 3, (vsip_vsma_f(a, 3.4f, b, c), sink = vsip_vget_f(c, n - 1)), (void)0);
    TIME("vmul, vadd and vsumval, 2^27", 8 * n, 0, 3,
         (vsip_vmul_f(a, b, c), vsip_vadd_f(c, a, c), sink = vsip_vsumval_f(c)), (void)0);
    vsip_valldestroy_f(a), vsip_valldestroy_f(b), vsip_valldestroy_f(c);
}

static void fast_convolution(vsip_length m)
{
    enum { N = 4096 };
    vsip_randstate *state = vsip_randcreate(1, 1, 1, VSIP_PRNG);
    vsip_cmview_f *x = vsip_cmcreate_f(m, N, VSIP_ROW, VSIP_MEM_NONE), *y = vsip_cmcreate_f(m, N, VSIP_ROW, VSIP_MEM_NONE);
    vsip_cvview_f *h = vsip_cvcreate_f(N, VSIP_MEM_NONE);
    vsip_fftm_f *forward = vsip_ccfftmop_create_f(m, N, 1, VSIP_FFT_FWD, VSIP_ROW, 0, VSIP_ALG_TIME);
    vsip_fftm_f *inverse = vsip_ccfftmip_create_f(m, N, 1.0f / N, VSIP_FFT_INV, VSIP_ROW, 0, VSIP_ALG_TIME);
    vsip_cmrandu_f(state, x), vsip_cvrandu_f(state, h), vsip_complete();
    TIME("fast convolution as three calls, 8192 × 4096", 16 * m * N, 2 * 5 * 12 * m * N, 3,
         (vsip_ccfftmop_f(forward, x, y), vsip_cvmmul_f(h, y, VSIP_ROW, y), vsip_ccfftmip_f(inverse, y),
          sink = vsip_cmget_f(y, 0, 0).r),
         (void)0);
    vsip_fftm_destroy_f(forward), vsip_fftm_destroy_f(inverse), vsip_randdestroy(state);
    vsip_cmalldestroy_f(x), vsip_cmalldestroy_f(y), vsip_cvalldestroy_f(h);
}

int main(int argc, char **argv)
{
    if (argc != 3) return 1;
    vsip_length len = strtoul(argv[1], NULL, 10), scale = strtoul(argv[2], NULL, 10);
    vsip_init(NULL);
    short_vectors();
    vsip_ext_stats stats;
    vsip_ext_getstats(&stats);
    /* Such small blocks are on a GPU only if it is named. */
    if (stats.gpu_kernels == 0) columns(16), columns(256), columns(2048), columns(8192), factorisation();
    elements(scale << 20);
    rows(8192 * scale);
    multiply_and_add(len);
    fast_convolution(len / 4 / 4096);
    return vsip_finalize(NULL);
}
