/* The cases of the suite `blocks` in Intel IPP, VOLK and FFTW. Each writes to an output that is already there, and a chain of
 * calls goes a strip at a time, so that it stays in the first-level cache. */

#define _GNU_SOURCE
#include <complex.h>
#include <fftw3.h>
#include <ipp.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <volk/volk.h>

enum { LONGEST = 1 << 21, STRIP = 2000, BATCHES = 7, HUGE_PAGE = 2 << 20 };
static const double BATCH_SECONDS = 0.02, TONE = 0.1291;

/* The length of the cases, and its name. */
static int len;
static const char *size;
static float *a, *b, *real_out, *real_strip, *taps;
static float complex *z, *w, *out, *strip, *other_strip;

#define PAIRS(numbers) ((Ipp32fc *)(numbers))
#define EACH_STRIP(total, width) for (int at = 0, n; (n = (total) - at < (width) ? (total) - at : (width)) > 0; at += n)

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int ascending(const void *x, const void *y)
{
    return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

/* Prints the median of some batches. Two more before them find how many calls fill one. */
#define TIME(name, peer, ...)                                                                             \
    do {                                                                                                  \
        double times[2 + BATCHES];                                                                        \
        for (int batch = 0, calls = 1; batch < 2 + BATCHES; batch++) {                                    \
            double start = seconds();                                                                     \
            for (int call = 0; call < calls; call++) {                                                    \
                __VA_ARGS__;                                                                              \
            }                                                                                             \
            times[batch] = (seconds() - start) / calls;                                                   \
            calls = 1 + (int)(BATCH_SECONDS / times[batch]);                                              \
        }                                                                                                 \
        qsort(times + 2, BATCHES, sizeof(double), ascending);                                             \
        printf("blocks\t%s, %s\t%s\t%e\n", name, size, peer, times[2 + BATCHES / 2]);                     \
    } while (0)

/* In huge pages, as vsip's large arrays are. The process ends without freeing them. */
static void *zeros(size_t bytes)
{
    size_t alignment = bytes < HUGE_PAGE ? 64 : HUGE_PAGE, whole = (bytes / alignment + 1) * alignment;
    void *memory = aligned_alloc(alignment, whole);
    madvise(memory, whole, MADV_HUGEPAGE);
    return memset(memory, 0, whole);
}

static void *noise(size_t floats)
{
    float *numbers = zeros(floats * sizeof(float));
    for (size_t k = 0; k < floats; k++) numbers[k] = (float)(2 * drand48() - 1);
    return numbers;
}

__attribute__((noipa)) static void scale_and_add(float *restrict sums, const float *x, const float *y, int n)
{
    for (int k = 0; k < n; k++) sums[k] = x[k] * 3.4f + y[k];
}

/* Reads `n + 1` samples. */
static void discriminate(const float complex *samples, float *angles, int n)
{
    ippsMulByConj_32fc_A21(PAIRS(samples + 1), PAIRS(samples), PAIRS(other_strip), n);
    ippsArg_32fc_A21(PAIRS(other_strip), angles, n);
}

static void mix(const float complex *samples, float complex *mixed, int n)
{
    static float complex phase = 1;
    volk_32fc_s32fc_x2_rotator_32fc(mixed, samples, (float complex)cexp(2 * M_PI * I * TONE), &phase, n);
}

static void log_power(const float complex *samples, float *decibels, int n)
{
    ippsPowerSpectr_32fc(PAIRS(samples), real_strip, n);
    ippsLog10_32f_A21(real_strip, real_strip, n);
    ippsMulC_32f(real_strip, 10, decibels, n);
}

static void elementwise(void)
{
    short *pcm = zeros(len * sizeof(short));
    int place, bytes;
    ippsConvert_32f16s_Sfs(a, pcm, len, ippRndNear, -15);
    ippsRandGaussGetSize_32f(&bytes);
    IppsRandGaussState_32f *gauss = zeros(bytes);
    ippsRandGaussInit_32f(gauss, 0, 1, 1);

    TIME("scale and add", "plain C loop", scale_and_add(real_out, a, b, len));
    TIME("complex product", "IPP", ippsMul_32fc(PAIRS(z), PAIRS(w), PAIRS(out), len));
    TIME("complex product", "VOLK", volk_32fc_x2_multiply_32fc(out, z, w, len));
    TIME("magnitude", "IPP", ippsMagnitude_32fc(PAIRS(z), real_out, len));
    TIME("magnitude", "VOLK", volk_32fc_magnitude_32f(real_out, z, len));
    TIME("FM discriminator", "IPP", EACH_STRIP(len, STRIP) discriminate(z + at, real_out + at, n));
    TIME("mixer", "VOLK", mix(z, out, len));
    TIME("log power", "IPP", EACH_STRIP(len, STRIP) log_power(z + at, real_out + at, n));
    TIME("i16 to f32", "IPP", ippsConvert_16s32f_Sfs(pcm, real_out, len, 15));
    TIME("i16 to f32", "VOLK", volk_16i_s32f_convert_32f(real_out, pcm, 32768, len));
    TIME("argmax", "IPP", ippsMaxIndx_32f(a, len, real_out, &place));
    TIME("normal noise", "IPP", ippsRandGauss_32f(real_out, len, gauss));
}

static void fir(const char *name, int count, IppAlgType algorithm)
{
    int spec_bytes, bytes;
    ippsFIRSRGetSize(count, ipp32f, &spec_bytes, &bytes);
    void *spec = zeros(spec_bytes), *work = zeros(bytes), *delay = zeros(count * sizeof(float));
    ippsFIRSRInit_32f(taps, count, algorithm, spec);
    TIME(name, "IPP", ippsFIRSR_32f(a, real_out, len, spec, delay, delay, work));
}

static void decimator(void)
{
    int spec_bytes, bytes;
    ippsFIRMRGetSize32f_32fc(81, 1, 10, &spec_bytes, &bytes);
    void *spec = zeros(spec_bytes), *work = zeros(bytes), *delay = zeros(81 * sizeof(Ipp32fc));
    float complex *slow = zeros((1 + STRIP / 10) * sizeof(float complex));
    ippsFIRMRInit32f_32fc(taps, 81, 1, 0, 10, 0, spec);
    TIME("FIR of 81, decimating by 10", "IPP", ippsFIRMR32f_32fc(PAIRS(z), PAIRS(out), len / 10, spec, delay, delay, work));
    TIME("mixer, that FIR and discriminator", "VOLK and IPP", EACH_STRIP(len / 10 * 10, STRIP) {
        mix(z + at, strip, n);
        ippsFIRMR32f_32fc(PAIRS(strip), PAIRS(slow + 1), n / 10, spec, delay, delay, work);
        discriminate(slow, real_out + at / 10, n / 10);
        slow[0] = slow[n / 10];
    });
}

static void resampler(void)
{
    int spec_bytes, bytes;
    ippsFIRMRGetSize(160 * 32, 160, 147, ipp32f, &spec_bytes, &bytes);
    void *spec = zeros(spec_bytes), *work = zeros(bytes), *delay = zeros(32 * sizeof(float));
    ippsFIRMRInit_32f(taps, 160 * 32, 160, 0, 147, 0, spec);
    TIME("resampling by 160/147", "IPP", ippsFIRMR_32f(a, real_out, len / 147, spec, delay, delay, work));
}

/* Its state is in single precision, where vsip's is in double. */
static void biquads(void)
{
    float sections[4][6];
    for (int k = 0; k < 4; k++) {
        float cosine = cosf(0.1f * M_PI), damping = sinf(0.1f * M_PI) * cosf(M_PI * (2 * k + 1) / 16);
        float own[6] = {(1 - cosine) / 2, 1 - cosine, (1 - cosine) / 2, 1 + damping, -2 * cosine, 1 - damping};
        memcpy(sections[k], own, sizeof own);
    }
    int bytes;
    IppsIIRState_32f *state;
    ippsIIRGetStateSize_BiQuad_32f(4, &bytes);
    ippsIIRInit_BiQuad_32f(&state, sections[0], 4, NULL, zeros(bytes));
    TIME("IIR of order 8", "IPP", ippsIIR_32f(a, real_out, len, state));
}

/* IPP jumps about in its input and its output, so a long batch is quicker through rows that stay in cache. */
static void complex_transforms(const char *name, int order)
{
    int spec_bytes, setup_bytes, bytes, points = 1 << order;
    IppsFFTSpec_C_32fc *spec;
    ippsFFTGetSize_C_32fc(order, IPP_FFT_DIV_INV_BY_N, ippAlgHintNone, &spec_bytes, &setup_bytes, &bytes);
    ippsFFTInit_C_32fc(&spec, order, IPP_FFT_DIV_INV_BY_N, ippAlgHintNone, zeros(spec_bytes), zeros(setup_bytes));
    void *work = zeros(bytes);
    TIME(name, "IPP", EACH_STRIP(len, points) ippsFFTFwd_CToC_32fc(PAIRS(z + at), PAIRS(out + at), spec, work));
    TIME(name, "IPP", EACH_STRIP(len, points) {
        memcpy(strip, z + at, n * sizeof *z);
        ippsFFTFwd_CToC_32fc(PAIRS(strip), PAIRS(other_strip), spec, work);
        memcpy(out + at, other_strip, n * sizeof *z);
    });
    fftwf_plan plan = fftwf_plan_dft_1d(points, strip, other_strip, FFTW_FORWARD, FFTW_PATIENT);
    TIME(name, "FFTW", EACH_STRIP(len, points) fftwf_execute_dft(plan, z + at, out + at));
    if (points != 4096) return;
    for (int is_copied = 0; is_copied < 2; is_copied++)
        TIME("fast convolution of 4096", "IPP", EACH_STRIP(len, points) {
            if (is_copied) memcpy(other_strip, z + at, n * sizeof *z);
            ippsFFTFwd_CToC_32fc(PAIRS(is_copied ? other_strip : z + at), PAIRS(strip), spec, work);
            ippsMul_32fc_I(PAIRS(w), PAIRS(strip), n);
            ippsFFTInv_CToC_32fc(PAIRS(strip), PAIRS(is_copied ? other_strip : out + at), spec, work);
            if (is_copied) memcpy(out + at, other_strip, n * sizeof *z);
        });
}

static void real_transforms(void)
{
    enum { ORDER = 12, POINTS = 1 << ORDER, PITCH = POINTS / 2 + 8 };
    const char *name = "real FFTs of 4096";
    int spec_bytes, setup_bytes, bytes;
    IppsFFTSpec_R_32f *spec;
    ippsFFTGetSize_R_32f(ORDER, IPP_FFT_DIV_INV_BY_N, ippAlgHintNone, &spec_bytes, &setup_bytes, &bytes);
    ippsFFTInit_R_32f(&spec, ORDER, IPP_FFT_DIV_INV_BY_N, ippAlgHintNone, zeros(spec_bytes), zeros(setup_bytes));
    void *work = zeros(bytes);
    TIME(name, "IPP", EACH_STRIP(len, POINTS) ippsFFTFwd_RToCCS_32f(a + at, (float *)(out + at / POINTS * PITCH), spec, work));
    TIME(name, "IPP", EACH_STRIP(len, POINTS) {
        memcpy(real_strip, a + at, n * sizeof *a);
        ippsFFTFwd_RToCCS_32f(real_strip, (float *)strip, spec, work);
        memcpy(out + at / POINTS * PITCH, strip, (POINTS / 2 + 1) * sizeof *out);
    });
    fftwf_plan plan = fftwf_plan_dft_r2c_1d(POINTS, real_strip, strip, FFTW_PATIENT);
    TIME(name, "FFTW", EACH_STRIP(len, POINTS) fftwf_execute_dft_r2c(plan, a + at, out + at / POINTS * PITCH));
}

int main(void)
{
    a = noise(LONGEST), b = noise(LONGEST), z = noise(2 * LONGEST + 2), w = noise(2 * LONGEST), taps = noise(160 * 32);
    real_out = zeros(2 * LONGEST * sizeof(float)), out = zeros(LONGEST * sizeof(float complex));
    real_strip = noise(4096), strip = noise(2 * 4096), other_strip = noise(2 * 4096);
    for (int is_long = 0; is_long < 2; is_long++) {
        len = is_long ? LONGEST : 4096, size = is_long ? "2^21" : "4096";
        elementwise();
        fir("FIR of 16", 16, ippAlgDirect), fir("FIR of 128", 128, ippAlgDirect);
        fir("FIR of 128", 128, ippAlgFFT), fir("FIR of 1024", 1024, ippAlgFFT);
        decimator(), resampler(), biquads();
        complex_transforms("FFTs of 1024", 10), complex_transforms("FFTs of 4096", 12), real_transforms();
    }
    return 0;
}
