/* types: f d */
/* Recursive filters against their difference equations. */

#include "check.h"

enum { MAX_SECTIONS = 5, SEGMENTS = 4 };

/* Its coefficients, and its last two inputs and outputs. */
typedef struct {
    long double b[3], a[2], x[2], y[2];
} section;

static long double advance(section *s, long double x)
{
    long double y = s->b[0] * x + s->b[1] * s->x[0] + s->b[2] * s->x[1] - s->a[0] * s->y[0] - s->a[1] * s->y[1];
    s->x[1] = s->x[0], s->x[0] = x, s->y[1] = s->y[0], s->y[0] = y;
    return y;
}

static void check_cascade(vsip_length m, vsip_length n, vsip_obj_state state, int is_stable)
{
    section at_rest[MAX_SECTIONS] = {0}, sections[MAX_SECTIONS];
    R(mview) *b = MY(matrix)(m, 3), *a = MY(matrix)(m, 2);
    fill(b, -1, 1);
    EACH(k, m) {
        double radius = is_stable || k > 0 ? 0.6 * uniform() : 1.01;
        put(a, 2 * k, -2 * radius * cos(M_PI * uniform())), put(a, 2 * k + 1, radius * radius);
        EACH(j, 3) at_rest[k].b[j] = creal(get(b, 3 * k + j));
        EACH(j, 2) at_rest[k].a[j] = creal(get(a, 2 * k + j));
    }
    R(iir) *filter = R(iir_create)(b, a, n, state, 0, VSIP_ALG_TIME);
    fill(b, 5, 6);
    drop(b), drop(a);
    R(iir_attr) is;
    R(iir_getattr)(filter, &is);
    CHECK(is.n2nd == m && is.seg_len == n && is.state == state);

    /* Segments take turns in a large block, so that a stream starts on either device and moves to the other. */
    EACH(segment, 2 * SEGMENTS) {
        if (segment == SEGMENTS)
            R(iir_reset)(filter);
        if (segment % SEGMENTS == 0 || state == VSIP_STATE_NO_SAVE)
            memcpy(sections, at_rest, sizeof sections);
        int is_large = (segment + segment / SEGMENTS) % 2;
        R(vview) *x = is_large ? R(vbind)(R(blockcreate)(n + 100, 0), 0, 1, n) : MY(vector)(n);
        R(vview) *y = segment == 2 ? x : MY(vector)(n);
        number samples[n];
        fill(x, -1, 1);
        copy_out(x, samples);
        R(iirflt)(filter, x, y);
        EACH(k, n) {
            long double value = creal(samples[k]);
            EACH(j, m) value = advance(&sections[j], value);
            /* It computes in double precision, on values near 1, and rounds once. */
            CLOSE(get(y, k), value, EPSILON * fabsl(value) + 32 * m * DBL_EPSILON);
        }
        if (y != x)
            drop(y);
        drop(x);
    }
    CHECK(R(iir_destroy)(filter) == 0);
}

static void a_pole_on_the_unit_circle_integrates(void)
{
    R(mview) *b = R(mcreate)(1, 3, VSIP_ROW, 0), *a = R(mcreate)(1, 2, VSIP_ROW, 0);
    R(vview) *x = MY(vector)(10), *y = MY(vector)(10);
    put(b, 0, 1), put(a, 0, -1), R(vfill)(1, x);
    R(iir) *filter = R(iir_create)(b, a, 10, VSIP_STATE_SAVE, 0, VSIP_ALG_NOISE);
    EACH(segment, 2) {
        R(iirflt)(filter, x, y);
        EACH(k, 10) EQUAL(get(y, k), 10 * segment + k + 1);
    }
    R(iir_destroy)(filter), drop(b), drop(a), drop(x), drop(y);
}

int main(int argc, char **argv)
{
    vsip_init(NULL);
    check_cascade(1, 2, VSIP_STATE_SAVE, 1);
    check_cascade(2, 9, VSIP_STATE_NO_SAVE, 1);
    check_cascade(2, 5, VSIP_STATE_SAVE, 0);
    check_cascade(1, 7, VSIP_STATE_NO_SAVE, 0);
    check_cascade(MAX_SECTIONS, 13, VSIP_STATE_SAVE, 1);
    if (argc == 1 || strcmp(argv[1], "--brief") != 0)
        check_cascade(3, 3000, VSIP_STATE_SAVE, 1);
    a_pole_on_the_unit_circle_integrates();
    CHECK(R(iir_destroy)(NULL) == 0);
    return finish();
}
