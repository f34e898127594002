/* What calls cost, in kernels, transfers and memory. */

#include "check.h"

static vsip_ext_stats mark;

static vsip_ext_stats now(void)
{
    vsip_ext_stats stats;
    vsip_ext_getstats(&stats);
    return stats;
}

/* Each counts from the last `mark = now()`. */
static vsip_length kernels(void) { return now().cpu_kernels + now().gpu_kernels - mark.cpu_kernels - mark.gpu_kernels; }
static vsip_length transfers(void) { return now().gpu_transfers - mark.gpu_transfers; }

/* `v`, with `value` stored in it. */
static vsip_vview_f *stored(vsip_vview_f *v, float value)
{
    EACH(k, count(v)) vsip_vput_f(v, k, value);
    CHECK(vsip_vsumval_f(v) == value * count(v));
    return v;
}

static void a_chain_is_one_kernel(void)
{
    enum { N = 5000 };
    vsip_vview_f *a = stored(vsip_vcreate_f(N, 0), 2), *b = stored(vsip_vcreate_f(N, 0), 3);
    vsip_vview_f *whole = vsip_vcreate_f(N, 0), *workspace = vsip_vcreate_f(3 * N, 0);
    vsip_vview_f *first = vsip_vsubview_f(workspace, 5, N), *second = vsip_vsubview_f(workspace, 2 * N, N);
    vsip_vview_f *temporaries[][2] = {{whole, whole}, {first, second}};
    EACH(k, 2) {
        mark = now();
        vsip_vmul_f(a, b, temporaries[k][0]);
        vsip_vadd_f(temporaries[k][0], a, temporaries[k][1]);
        CHECK(vsip_vsumval_f(temporaries[k][1]) == 8 * N && kernels() == 1);
    }
    CHECK(get(whole, 0) == 8 && get(workspace, 4) == 0 && get(workspace, 5) == 6 && get(workspace, 2 * N) == 8);

    /* It stores the result and not the temporary. */
    vsip_vmul_f(a, b, whole), vsip_vadd_f(whole, a, b);
    mark = now();
    vsip_complete();
    CHECK(kernels() == 1 && get(b, 9) == 8 && kernels() == 1 && get(whole, 9) == 6);
    vsip_vdestroy_f(first), vsip_vdestroy_f(second), drop(a), drop(b), drop(whole), drop(workspace);
}

static void small_calls_on_the_cpu_take_no_kernel(void)
{
    vsip_mview_f *a = vsip_mcreate_f(16, 16, VSIP_ROW, 0), *square = vsip_mcreate_f(16, 4, VSIP_COL, 0);
    vsip_mview_f *left = vsip_msubview_f(a, 0, 0, 16, 4);
    vsip_vview_f *x = vsip_mcolview_f(a, 0), *y = vsip_mcolview_f(a, 1);
    mark = now();
    vsip_mfill_f(2, a), vsip_vsma_f(x, 3, y, y), vsip_vsqrt_f(y, y), vsip_vsq_f(x, x), vsip_mprod_f(a, left, square);
    CHECK(vsip_vdot_f(x, x) == 256 && vsip_vmaxval_f(y, NULL) == sqrtf(8));
    CLOSE(vsip_mget_f(square, 5, 0), 4 * (4 + sqrt(8) + 14 * 2), 1e-4);
    CHECK(kernels() == 0 || now().gpu_kernels > mark.gpu_kernels);
    vsip_vdestroy_f(x), vsip_vdestroy_f(y), vsip_mdestroy_f(left), drop(a), drop(square);
}

static void a_fast_convolution_is_one_kernel(vsip_major storage)
{
    enum { ROWS = 12, N = 16, DELAY = 3 };
    number before[ROWS * N];
    vsip_cmview_f *x = vsip_cmcreate_f(ROWS, N, storage, 0), *y = vsip_cmcreate_f(ROWS, N, storage, 0);
    vsip_cvview_f *response = vsip_cvcreate_f(N, 0);
    vsip_fftm_f *forward = vsip_ccfftmop_create_f(ROWS, N, 1, VSIP_FFT_FWD, VSIP_ROW, 0, VSIP_ALG_TIME);
    vsip_fftm_f *inverse = vsip_ccfftmip_create_f(ROWS, N, 1.0f / N, VSIP_FFT_INV, VSIP_ROW, 0, VSIP_ALG_TIME);
    fill(x, -1, 1);
    copy_out(x, before);
    EACH(k, N) put(response, k, cexp(-2 * M_PI * I * DELAY * k / N));
    EACH(round, 2) {
        mark = now();
        vsip_ccfftmop_f(forward, x, y), vsip_cvmmul_f(response, y, VSIP_ROW, y), vsip_ccfftmip_f(inverse, y);
        vsip_complete();
        /* By the second round the response has been copied to the matrix's device, and is kept there. */
        CHECK(round == 0 || (kernels() == 1 && transfers() == 0));
    }
    EACH(k, ROWS * N) CLOSE(get(y, k), before[k / N * N + (k + N - DELAY) % N], 32 * FLT_EPSILON);
    vsip_fftm_destroy_f(forward), vsip_fftm_destroy_f(inverse), drop(x), drop(y), drop(response);
}

static void loops_over_elements_move_them_once(vsip_length n)
{
    vsip_vview_f *v = vsip_vcreate_f(n, 0);
    EACH(round, 2) {
        mark = now();
        EACH(k, n) vsip_vput_f(v, k, k % 1000);
        vsip_vadd_f(v, v, v);
        vsip_complete();
        CHECK(transfers() <= 1);
        /* A first read of a large block fetches a few elements, in case it is the only one. */
        mark = now();
        int agrees = 1;
        EACH(k, n) agrees &= vsip_vget_f(v, k) == 2 * (k % 1000);
        CHECK(agrees && transfers() <= (n * sizeof(float) <= 256 << 10 ? 1 : 2) && kernels() == 0);
    }
    drop(v);
}

static void a_row_costs_a_row(vsip_length rows)
{
    enum { COLUMNS = 4100 };
    vsip_mview_f *a = vsip_mcreate_f(rows, COLUMNS, VSIP_ROW, 0);
    vsip_vview_f *row = vsip_mrowview_f(a, 0), *above = vsip_mrowview_f(a, 0);
    vsip_vview_f *one = stored(vsip_vcreate_f(COLUMNS, 0), 1), *temporary = vsip_vcreate_f(COLUMNS, 0);
    EQUAL(get(a, 0), 0);
    mark = now();
    for (vsip_index k = 1; k < rows; k++) {
        vsip_vputoffset_f(above, (k - 1) * COLUMNS), vsip_vputoffset_f(row, k * COLUMNS);
        vsip_vadd_f(row, one, temporary);
        vsip_vadd_f(above, one, row);
        if (k % 8 == 0)
            CHECK(get(temporary, 0) == 1 && get(row, 5) == k);
    }
    EQUAL(vsip_vsumval_f(row), (rows - 1) * COLUMNS);
    /* This comes first in the program, so a copy of the matrix would be a new peak. */
    CHECK(now().peak_bytes - mark.peak_bytes < rows * COLUMNS * sizeof(float) / 2 && kernels() < 5 * rows);
    vsip_vdestroy_f(row), vsip_vdestroy_f(above), drop(a), drop(one), drop(temporary);
}

static void long_loops_take_no_more_memory(long calls)
{
    vsip_vview_f *one = stored(vsip_vcreate_f(64, 0), 1), *total = vsip_vcreate_f(64, 0);
    vsip_vview_f *wide = vsip_vcreate_f(256, 0), *part = vsip_vsubview_f(wide, 7, 64);
    mark = now();
    EACH(call, calls / 2) {
        vsip_vadd_f(total, one, total), vsip_vadd_f(part, one, part);
        CHECK(call % 100 || now().bytes_in_use < mark.bytes_in_use + 4096);
    }
    /* A pending graph has at most 1,024 operations, and the last of each sum is still pending. The CPU builds none for these. */
    CHECK(kernels() == 0 || kernels() + 2 >= (vsip_length)calls / 1024);
    CHECK(get(total, 63) == calls / 2 && get(wide, 7) == calls / 2 && get(wide, 6) == 0);
    vsip_vdestroy_f(part), drop(wide), drop(one), drop(total);
}

int main(int argc, char **argv)
{
    int is_brief = argc > 1 && strcmp(argv[1], "--brief") == 0;
    vsip_init(NULL);
    a_row_costs_a_row(is_brief ? 64 : 256);
    a_chain_is_one_kernel();
    small_calls_on_the_cpu_take_no_kernel();
    a_fast_convolution_is_one_kernel(VSIP_ROW);
    a_fast_convolution_is_one_kernel(VSIP_COL);
    loops_over_elements_move_them_once(5000);
    loops_over_elements_move_them_once(is_brief ? 100 : 300000);
    long_loops_take_no_more_memory(is_brief ? 1200 : 20000);
    return finish();
}
