/* types: f d */
/* Transforms along every axis against the defining sum. A matrix counts as a tensor of one plane. */

#include "check.h"

enum { MOST = 400, NONE = 3 };

typedef struct {
    vsip_length of[3];
} shape;

static number input[MOST], output[MOST];

static vsip_length size(shape s) { return s.of[0] * s.of[1] * s.of[2]; }

static vsip_index coordinate(shape s, vsip_index k, int axis)
{
    return (axis == 0 ? k / s.of[2] / s.of[1] : axis == 1 ? k / s.of[2] : k) % s.of[axis];
}

static shape halved(shape s, int axis)
{
    s.of[axis] = s.of[axis] / 2 + 1;
    return s;
}

/* Along the axis that is `mirrored`, inputs but the first and the last also stand for their conjugates. */
static void check_sums(shape whole, shape in, shape out, int mirrored, vsip_fft_dir direction, double scale)
{
    EACH(k, size(out)) {
        long double complex sum = 0;
        double energy = 0;
        EACH(t, size(in)) {
            vsip_length turn = 0;
            EACH(axis, 3) turn += coordinate(in, t, axis) * coordinate(out, k, axis) * (size(whole) / whole.of[axis]);
            int copies = mirrored != NONE && 2 * coordinate(in, t, mirrored) % whole.of[mirrored] != 0 ? 2 : 1;
            sum += copies * input[t] * cexp(direction * 2 * M_PI * I * (turn % size(whole)) / size(whole));
            energy += copies * creal(input[t] * conj(input[t]));
        }
        /* As for vectors: 8 epsilon of the norm of the whole transform, and one more for the scale. */
        CLOSE(output[k], scale * (mirrored == NONE ? sum : creall(sum)),
              9 * EPSILON * fabs(scale) * sqrt(size(whole) * energy));
    }
}

#define SIZES_2d(s) (s).of[1], (s).of[2]
#define SIZES_3d(s) (s).of[0], (s).of[1], (s).of[2]
#define IS_2d(index, s) (index.r == (s).of[1] && index.c == (s).of[2])
#define IS_3d(index, s) (index.z == (s).of[0] && index.y == (s).of[1] && index.x == (s).of[2])

#define TESTS(nd, view, make)                                                                             \
    static void check_attributes_##nd(R(fft##nd) *fft, shape in, shape out, vsip_fft_place place,         \
                                      R(scalar) scale, vsip_fft_dir direction)                            \
    {                                                                                                     \
        R(fft##nd##_attr) is;                                                                             \
        R(fft##nd##_getattr)(fft, &is);                                                                   \
        CHECK(IS_##nd(is.input, in) && IS_##nd(is.output, out));                                          \
        CHECK(is.place == place && is.scale == scale && is.dir == direction);                             \
        CHECK(R(fft##nd##_destroy)(fft) == 0);                                                            \
    }                                                                                                     \
    static void complex_##nd(shape s, vsip_fft_dir direction, R(scalar) scale)                            \
    {                                                                                                     \
        C(view) *x = MY_COMPLEX(make)(SIZES_##nd(s)), *y = MY_COMPLEX(make)(SIZES_##nd(s));               \
        R(fft##nd) *apart = R(ccfft##nd##op_create)(SIZES_##nd(s), scale, direction, 0, VSIP_ALG_TIME);   \
        R(fft##nd) *within = R(ccfft##nd##ip_create)(SIZES_##nd(s), scale, direction, 0, VSIP_ALG_TIME);  \
        fill(x, -1, 1);                                                                                   \
        copy_out(x, input);                                                                               \
        R(ccfft##nd##op)(apart, x, y);                                                                    \
        R(ccfft##nd##ip)(within, x);                                                                      \
        check_attributes_##nd(apart, s, s, VSIP_FFT_OP, scale, direction);                                \
        check_attributes_##nd(within, s, s, VSIP_FFT_IP, scale, direction);                               \
        EACH(is_within, 2) {                                                                              \
            copy_out(is_within ? x : y, output);                                                          \
            check_sums(s, s, s, NONE, direction, scale);                                                  \
        }                                                                                                 \
        drop(x), drop(y);                                                                                 \
    }                                                                                                     \
    /* It destroys `samples`. */                                                                          \
    static void real_##nd(R(view) *samples, shape s, int axis, R(scalar) scale)                           \
    {                                                                                                     \
        shape half = halved(s, axis);                                                                     \
        C(view) *bins = MY_COMPLEX(make)(SIZES_##nd(half));                                               \
        R(fft##nd) *forward = R(rcfft##nd##op_create)(SIZES_##nd(s), scale, 0, VSIP_ALG_TIME);            \
        R(fft##nd) *inverse = R(crfft##nd##op_create)(SIZES_##nd(s), scale, 0, VSIP_ALG_TIME);            \
        fill(samples, -1, 1);                                                                             \
        copy_out(samples, input);                                                                         \
        R(rcfft##nd##op)(forward, samples, bins);                                                         \
        copy_out(bins, output);                                                                           \
        check_sums(s, s, half, NONE, VSIP_FFT_FWD, scale);                                                \
        fill(bins, -1, 1);                                                                                \
        copy_out(bins, input);                                                                            \
        R(crfft##nd##op)(inverse, bins, samples);                                                         \
        copy_out(samples, output);                                                                        \
        check_sums(s, half, s, axis, VSIP_FFT_INV, scale);                                                \
        half = halved(s, s.of[2] % 2 == 0 ? 2 : s.of[1] % 2 == 0 ? 1 : 0);                                \
        check_attributes_##nd(forward, s, half, VSIP_FFT_OP, scale, VSIP_FFT_FWD);                        \
        check_attributes_##nd(inverse, half, s, VSIP_FFT_OP, scale, VSIP_FFT_INV);                        \
        drop(samples), drop(bins);                                                                        \
    }

TESTS(2d, mview, matrix)
TESTS(3d, tview, tensor)

int main(int argc, char **argv)
{
    static const shape matrices[] = {{{1, 4, 6}}, {{1, 8, 5}}, {{1, 1, 1}}, {{1, 1, 10}}, {{1, 17, 12}}};
    static const shape tensors[] = {{{4, 6, 4}}, {{4, 3, 5}}, {{1, 1, 1}}, {{3, 4, 1}}, {{3, 7, 8}}};
    int is_brief = argc > 1 && strcmp(argv[1], "--brief") == 0;
    vsip_init(NULL);
    EACH(k, is_brief ? 1 : 5) {
        shape a = matrices[k], t = tensors[k];
        complex_2d(a, VSIP_FFT_FWD, k % 2 ? 1 : -0.3), complex_2d(a, VSIP_FFT_INV, k % 2 ? 0.1 : 1);
        complex_3d(t, VSIP_FFT_FWD, k % 2 ? 1 : -0.3), complex_3d(t, VSIP_FFT_INV, k % 2 ? 0.1 : 1);
        EACH(axis, 3) {
            if (a.of[axis] % 2 == 0)
                real_2d(MY_REAL(matrix)(SIZES_2d(a)), a, axis, k % 2 ? 1 : 0.3);
            if (t.of[axis] % 2 == 0)
                real_3d(MY_REAL(tensor)(SIZES_3d(t)), t, axis, k % 2 ? 1 : 0.3);
        }
    }
    /* Two samples have two bins, so that the sizes do not say which axis is halved. */
    real_2d(R(mcreate)(2, 2, VSIP_ROW, VSIP_MEM_NONE), (shape){{1, 2, 2}}, 2, 1);
    real_2d(R(mcreate)(2, 6, VSIP_COL, VSIP_MEM_NONE), (shape){{1, 2, 6}}, 1, 1);
    real_3d(R(tcreate)(2, 4, 2, VSIP_LEADING, VSIP_MEM_NONE), (shape){{2, 4, 2}}, 0, 1);
    CHECK(R(fft2d_destroy)(NULL) == 0 && R(fft3d_destroy)(NULL) == 0);
    return finish();
}
