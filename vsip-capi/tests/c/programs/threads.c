/* Threads share one pending input, and each writes its own rows of one matrix and its own elements of one view.
   Two write the real and the imaginary parts of the same elements. */

#include <pthread.h>

#include "check.h"

enum { THREADS = 4, ROWS = 40, COLUMNS = 300 };

static vsip_vview_f *input, *marks;
static vsip_vview_vi *places;
static vsip_mview_f *output;
static int rounds;

static void *work(void *first)
{
    for (vsip_index row = (vsip_index)first; row < ROWS; row += THREADS) {
        vsip_vview_f *line = vsip_mrowview_f(output, row);
        EACH(k, COLUMNS) vsip_vput_f(line, k, row * vsip_vget_f(input, k));
        vsip_vadd_f(line, input, line);
        vsip_vdestroy_f(line);
        vsip_vview_vi *place = vsip_vsubview_vi(places, row, 1);
        vsip_vview_f *value = vsip_vsubview_f(input, row, 1);
        vsip_vscatter_f(value, marks, place);
        vsip_vdestroy_vi(place), vsip_vdestroy_f(value);
    }
    return NULL;
}

/* Adds 2 to the one element of `part` in each round. A ramp is never computed at once. */
static void *count_up(void *part)
{
    EACH(round, rounds) {
        vsip_vput_f(part, 0, vsip_vget_f(part, 0) + 1);
        vsip_vramp_f(vsip_vget_f(part, 0) + 1, 0, part);
    }
    return NULL;
}

static void parts_keep_their_writes(void)
{
    pthread_t threads[2];
    vsip_cvview_f *pair = vsip_cvcreate_f(1, VSIP_MEM_NONE);
    vsip_vview_f *parts[] = {vsip_vrealview_f(pair), vsip_vimagview_f(pair)};
    EACH(k, 2) CHECK(pthread_create(&threads[k], NULL, count_up, parts[k]) == 0);
    EACH(k, 2) pthread_join(threads[k], NULL), vsip_vdestroy_f(parts[k]);
    EQUAL(get(pair, 0), CMPLX(2 * rounds, 2 * rounds));
    vsip_cvalldestroy_f(pair);
}

int main(int argc, char **argv)
{
    pthread_t threads[THREADS];
    vsip_init(NULL);
    rounds = argc > 1 && strcmp(argv[1], "--brief") == 0 ? 10 : 1000;
    parts_keep_their_writes();
    input = vsip_vcreate_f(COLUMNS, VSIP_MEM_NONE);
    output = vsip_mcreate_f(ROWS, COLUMNS, VSIP_ROW, VSIP_MEM_NONE);
    vsip_cvview_f *pairs = vsip_cvcreate_f(ROWS, VSIP_MEM_NONE);
    vsip_cvfill_f(vsip_cmplx_f(7, 7), pairs);
    marks = vsip_vimagview_f(pairs);
    places = vsip_vcreate_vi(ROWS, VSIP_MEM_NONE);
    EACH(k, ROWS) vsip_vput_vi(places, k, ROWS - 1 - k);
    EACH(k, COLUMNS) put(input, k, k);
    vsip_vadd_f(input, input, input);
    EACH(k, THREADS) CHECK(pthread_create(&threads[k], NULL, work, (void *)k) == 0);
    EACH(k, THREADS) pthread_join(threads[k], NULL);
    EACH(row, ROWS) EACH(k, COLUMNS) EQUAL(vsip_mget_f(output, row, k), (row + 1) * 2 * k);
    EACH(k, ROWS) CHECK(vsip_cvget_f(pairs, k).r == 7 && vsip_cvget_f(pairs, k).i == 2 * (ROWS - 1 - k));
    vsip_vdestroy_f(marks), vsip_cvalldestroy_f(pairs), vsip_valldestroy_vi(places);
    drop(input), drop(output);
    return finish();
}
