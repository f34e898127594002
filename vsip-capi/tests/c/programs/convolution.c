/* types: f d cf cd */
/* Convolutions against the defining sum. */

#include "kernels.h"

enum { MAX_TAPS = 600, LONGEST = 1500 };

static number taps[MAX_TAPS], samples[LONGEST];

static void check_support(vsip_length given, vsip_symmetry symmetry, vsip_length n, vsip_length step,
                          vsip_support_region support, vsip_alg_hint hint)
{
    vsip_conv1d_attr attributes;
    T(vview) *kernel = MY(vector)(given);
    R(vview) *real_kernel = MY_REAL(vector)(given);
    fill(kernel, -1, 1);
    EACH(k, given) put(real_kernel, k, get(kernel, k)), taps[k] = taps_are_real ? get(real_kernel, k) : get(kernel, k);
    void *convolution = CREATE_EITHER(conv1d_create, real_kernel, kernel, symmetry, n, step, support, 0, hint);
    EACH(k, given) put(real_kernel, k, 5), put(kernel, k, 5);
    drop(kernel), drop(real_kernel);

    vsip_length m = unfold(taps, given, symmetry), outputs = count_outputs(m, n, step, support);
    vsip_index first = first_output(m, support);
    EITHER(conv1d_getattr, convolution, &attributes);
    CHECK(attributes.kernel_len == m && attributes.symm == symmetry && attributes.data_len == n);
    CHECK(attributes.support == support && attributes.out_len == outputs && attributes.decimation == step);

    /* The second call owes nothing to the first, and is in a large block. */
    EACH(call, 2) {
        T(vview) *x = call ? T(vbind)(T(blockcreate)(n + 100, 0), 0, 1, n) : MY(vector)(n);
        T(vview) *y = call && outputs == n ? x : MY(vector)(outputs);
        fill(x, -1, 1);
        copy_out(x, samples);
        EITHER(convolve1d, convolution, x, y);
        EACH(k, outputs) {
            output expected = convolved(taps, m, samples, n, first + k * step, hint);
            CLOSE(get(y, k), expected.value, expected.limit);
        }
        if (y != x)
            drop(y);
        drop(x);
    }
    CHECK(EITHER(conv1d_destroy, convolution) == 0);
}

static void check_shape(vsip_length given, vsip_symmetry symmetry, vsip_length n, vsip_length step, vsip_alg_hint hint)
{
    for (taps_are_real = 0; taps_are_real <= IS_COMPLEX; taps_are_real++)
        EACH(support, 3) check_support(given, symmetry, n, step, support, hint);
}

static void a_chain_is_one_kernel(void)
{
    enum { N = 100 };
    R(vview) *kernel = R(vcreate)(3, 0), *x = R(vcreate)(N, 0), *y = R(vcreate)(N, 0);
    EACH(k, 3) put(kernel, k, 1);
    EACH(k, N) put(x, k, 2);
    R(conv1d) *convolution = R(conv1d_create)(kernel, VSIP_NONSYM, N, 1, VSIP_SUPPORT_SAME, 0, VSIP_ALG_TIME);
    EACH(call, 2) {
        vsip_length before = kernels_run();
        R(vmul)(x, x, y);
        R(convolve1d)(convolution, y, y);
        R(vmul)(y, x, y);
        CHECK(get(y, 0) == 16 && get(y, 1) == 24 && (call == 0 || kernels_run() == before + 1));
    }
    R(conv1d_destroy)(convolution), drop(kernel), drop(x), drop(y);
}

int main(int argc, char **argv)
{
    vsip_init(NULL);
    check_shape(1, VSIP_NONSYM, 1, 1, VSIP_ALG_TIME);
    for (vsip_length step = 1; step <= 3; step++) {
        check_shape(4, VSIP_NONSYM, 9, step, VSIP_ALG_TIME);
        check_shape(3, VSIP_SYM_EVEN_LEN_ODD, 5, step, VSIP_ALG_SPACE);
    }
    check_shape(3, VSIP_SYM_EVEN_LEN_EVEN, 100, 4, VSIP_ALG_TIME);
    check_shape(4, VSIP_NONSYM, 9, 1000, VSIP_ALG_TIME);
    check_shape(4, VSIP_NONSYM, 9, UINT32_MAX, VSIP_ALG_TIME);
    check_shape(150, VSIP_NONSYM, 200, 1, VSIP_ALG_NOISE);
    if (argc == 1 || strcmp(argv[1], "--brief") != 0)
        check_shape(MAX_TAPS, VSIP_NONSYM, LONGEST, 1, VSIP_ALG_TIME);
    a_chain_is_one_kernel();
    CHECK(T(conv1d_destroy)(NULL) == 0);
    return finish();
}
