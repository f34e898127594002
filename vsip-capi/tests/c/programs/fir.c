/* types: f d cf cd */
/* FIR filters against the defining sum over the whole stream. */

#include "kernels.h"

enum { SEGMENTS = 6, MAX_TAPS = 600, LONGEST = 1500, UNTOUCHED = 99 };

typedef struct {
    vsip_length given;
    vsip_symmetry symmetry;
    vsip_length length, decimation;
    vsip_obj_state state;
    vsip_alg_hint hint;
} design;

/* Exactly one of these is made. */
typedef struct {
    T(fir) *plain;
    R(rcfir) *mixed;
} filter;

#if IS_COMPLEX
#define CALL(f, plain_name, mixed_name, ...)                                                              \
    ((f).plain ? T(plain_name)((f).plain, ##__VA_ARGS__) : R(mixed_name)((f).mixed, ##__VA_ARGS__))
#else
#define CALL(f, plain_name, mixed_name, ...) T(plain_name)((f).plain, ##__VA_ARGS__)
#endif

static number taps[MAX_TAPS], stream[SEGMENTS * LONGEST];

/* The kernel is overwritten and destroyed, since a filter has its own copy. */
#define CREATE(field, type, create)                                                                       \
    do {                                                                                                  \
        __auto_type kernel = type(vector)(d.given);                                                       \
        fill(kernel, -1, 1);                                                                              \
        copy_out(kernel, taps);                                                                           \
        f.field = create(kernel, d.symmetry, d.length, d.decimation, d.state, 0, d.hint);                 \
        fill(kernel, 5, 6);                                                                               \
        drop(kernel);                                                                                     \
    } while (0)

/* Every other pair of segments is in a large block, so that a stream moves between the devices. */
static T(vview) *segment_view(vsip_length n, vsip_index segment)
{
    return segment % 4 == 1 || segment % 4 == 2 ? T(vbind)(T(blockcreate)(n + 100, 0), 0, 1, n) : MY(vector)(n);
}

/* The outputs are read last, and the input is overwritten before then. */
static void check_stream(filter f, design d, vsip_length m, vsip_length segments)
{
    vsip_length n = d.length, most = (n + d.decimation - 1) / d.decimation, next = 0;
    T(vview) *y[SEGMENTS];
    int counts[SEGMENTS];
    EACH(s, segments) {
        T(vview) *x = segment_view(n, s);
        y[s] = MY(vector)(most);
        fill(x, -1, 1);
        copy_out(x, stream + s * n);
        put(y[s], most - 1, UNTOUCHED);
        counts[s] = CALL(f, firflt, rcfirflt, x, y[s]);
        put(x, n - 1, 1000);
        drop(x);
    }
    EACH(s, segments) {
        vsip_index start = d.state == VSIP_STATE_SAVE ? 0 : s * n, k = 0;
        for (next = start ? start : next; next < (s + 1) * n; next += d.decimation, k++) {
            output expected = convolved(taps, m, stream + start, (s + 1) * n - start, next - start, d.hint);
            CLOSE(get(y[s], k), expected.value, expected.limit);
        }
        CHECK(counts[s] == (int)k && (k == most || get(y[s], k) == UNTOUCHED));
        drop(y[s]);
    }
}

static void check_design(design d, vsip_length segments)
{
    EACH(has_real_taps, 1 + IS_COMPLEX) {
        filter f = {NULL, NULL};
        vsip_fir_attr attributes;
        if (has_real_taps)
            CREATE(mixed, MY_REAL, R(rcfir_create));
        else
            CREATE(plain, MY, T(fir_create));
        vsip_length m = unfold(taps, d.given, d.symmetry);

        CALL(f, fir_getattr, rcfir_getattr, &attributes);
        CHECK(attributes.kernel_len == m && attributes.symm == d.symmetry && attributes.state == d.state);
        CHECK(attributes.in_len == d.length && attributes.decimation == d.decimation);
        CHECK(attributes.out_len == (d.length + d.decimation - 1) / d.decimation);

        check_stream(f, d, m, segments);
        CALL(f, fir_reset, rcfir_reset);
        check_stream(f, d, m, 1);
        CHECK(CALL(f, fir_destroy, rcfir_destroy) == 0);
    }
}

/* The product before a filter and the one after it join its kernel, which also keeps the history. */
static void a_chain_in_place_is_one_kernel(void)
{
    enum { N = 100 };
    T(vview) *kernel = T(vcreate)(3, 0), *x = T(vcreate)(N, 0), *y = T(vcreate)(N, 0);
    EACH(k, 3) put(kernel, k, 1);
    EACH(k, N) put(x, k, 2);
    T(fir) *fir = T(fir_create)(kernel, VSIP_NONSYM, N, 1, VSIP_STATE_SAVE, 0, VSIP_ALG_TIME);
    EACH(segment, 4) {
        vsip_length before = kernels_run();
        T(vmul)(x, x, y);
        T(firflt)(fir, y, y);
        T(vmul)(y, x, y);
        CHECK(get(y, 0) == (segment ? 24 : 8) && get(y, N - 1) == 24);
        CHECK(segment == 0 || kernels_run() == before + 1);
    }
    T(fir_destroy)(fir), drop(kernel), drop(x), drop(y);
}

int main(int argc, char **argv)
{
    static const design designs[] = {
        {1, VSIP_NONSYM, 1, 1, VSIP_STATE_SAVE, VSIP_ALG_TIME},
        {1, VSIP_SYM_EVEN_LEN_ODD, 4, 1, VSIP_STATE_SAVE, VSIP_ALG_TIME},
        {3, VSIP_NONSYM, 2, 3, VSIP_STATE_SAVE, VSIP_ALG_TIME}, /* Some segments give nothing. */
        {4, VSIP_NONSYM, 7, 3, VSIP_STATE_SAVE, VSIP_ALG_SPACE},
        {4, VSIP_NONSYM, 7, 3, VSIP_STATE_NO_SAVE, VSIP_ALG_TIME},
        {3, VSIP_SYM_EVEN_LEN_ODD, 4, 1, VSIP_STATE_SAVE, VSIP_ALG_TIME},
        {3, VSIP_SYM_EVEN_LEN_EVEN, 9, 4, VSIP_STATE_SAVE, VSIP_ALG_TIME},
        {9, VSIP_SYM_EVEN_LEN_ODD, 101, 2, VSIP_STATE_SAVE, VSIP_ALG_TIME},
        {70, VSIP_NONSYM, 100, 7, VSIP_STATE_SAVE, VSIP_ALG_NOISE},
    };
    int is_brief = argc > 1 && strcmp(argv[1], "--brief") == 0;
    vsip_init(NULL);
    EACH(k, sizeof designs / sizeof *designs) check_design(designs[k], SEGMENTS);
    if (!is_brief)
        check_design((design){MAX_TAPS / 2, VSIP_SYM_EVEN_LEN_EVEN, LONGEST, 1, VSIP_STATE_SAVE, VSIP_ALG_TIME}, 2);
    a_chain_in_place_is_one_kernel();
    CHECK(T(fir_destroy)(NULL) == 0 && R(rcfir_destroy)(NULL) == 0);
    return finish();
}
