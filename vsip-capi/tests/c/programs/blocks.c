/* types: f d i li si uc bl vi mi ti cf cd ci */
/* The program's own arrays: binding, admitting, releasing and copying. */

#include "check.h"

enum { SIZE = 60 };

#if IS_COMPLEX
typedef R(scalar) word;
#elif defined TYPE_mi || defined TYPE_ti
typedef vsip_scalar_vi word;
#else
typedef T(scalar) word;
#endif

/* An array of the program's. Without `second`, pairs are interleaved. */
typedef struct {
    word *first, *second;
} array;

enum { WORDS = sizeof(T(scalar)) / sizeof(word) };

static number at(array data, vsip_index k)
{
    if (data.second)
        return CMPLX(data.first[k], data.second[k]);
    if (WORDS == 3)
        return number_ti(vsip_tenindex(data.first[3 * k], data.first[3 * k + 1], data.first[3 * k + 2]));
    return WORDS == 2 ? CMPLX(data.first[2 * k], data.first[2 * k + 1]) : data.first[k];
}

static void scramble(array data)
{
    EACH(k, data.second ? SIZE : WORDS * SIZE) {
#ifdef TYPE_bl
        data.first[k] = uniform() < 0.5;
#else
        data.first[k] = 100 * uniform();
#endif
        if (data.second)
            data.second[k] = 100 * uniform();
    }
}

/* Of the exact size, so that valgrind sees an overrun. */
static array allocate(int is_split)
{
    array data = {malloc(SIZE * sizeof(T(scalar)) >> is_split), is_split ? malloc(SIZE * sizeof(word)) : NULL};
    scramble(data);
    return data;
}

static int same(array a, array b)
{
    return a.first == b.first && a.second == b.second;
}

#if IS_COMPLEX
static T(block) *bind(array data) { return T(blockbind)(data.first, data.second, SIZE, VSIP_MEM_NONE); }
#define TWO_POINTERS(function, ...) array given; T(function)(__VA_ARGS__, &given.first, &given.second); return given
static array release(T(block) *block, int update) { TWO_POINTERS(blockrelease, block, update); }
static array find(T(block) *block) { TWO_POINTERS(blockfind, block); }
static array rebind(T(block) *block, array data) { TWO_POINTERS(blockrebind, block, data.first, data.second); }
#else
static T(block) *bind(array data) { return T(blockbind)(data.first, SIZE, VSIP_MEM_NONE); }
static array release(T(block) *block, int update) { return (array){T(blockrelease)(block, update), NULL}; }
static array find(T(block) *block) { return (array){T(blockfind)(block), NULL}; }
static array rebind(T(block) *block, array data) { return (array){T(blockrebind)(block, data.first), NULL}; }
#endif

static const array nothing = {NULL, NULL};

static void admit_and_release(array data, array other)
{
    number expected[SIZE];
    T(block) *block = bind(nothing);
    T(vview) *v = T(vbind)(block, 0, 1, SIZE);
    CHECK(T(blockadmit)(block, VSIP_TRUE) != 0);
    CHECK(same(rebind(block, data), nothing) && same(find(block), data));

    EACH(k, SIZE) expected[k] = at(data, k);
    CHECK(T(blockadmit)(block, VSIP_TRUE) == 0);
    CHECK(same(find(block), nothing) && same(rebind(block, other), nothing));
    put(v, 3, expected[3] = expected[3] == 0);
    /* A second admit loads nothing, and a second release stores nothing. */
    CHECK(T(blockadmit)(block, VSIP_TRUE) == 0);
    EACH(k, SIZE) EQUAL(get(v, k), expected[k]);
    CHECK(same(release(block, VSIP_TRUE), data));
    EACH(k, SIZE) EQUAL(at(data, k), expected[k]);
    scramble(data);
    EACH(k, SIZE) expected[k] = at(data, k);
    CHECK(same(release(block, VSIP_TRUE), data));
    EACH(k, SIZE) EQUAL(at(data, k), expected[k]);

    /* The view follows the block to its next array, whose other elements outlast an admit with no update. */
    CHECK(same(rebind(block, other), data));
    EACH(k, SIZE) expected[k] = at(other, k);
    CHECK(T(blockadmit)(block, VSIP_FALSE) == 0);
    put(v, 7, expected[7] = expected[7] == 0);
    CHECK(same(release(block, 2), other));
    EACH(k, SIZE) EQUAL(at(other, k), expected[k]);

    /* Neither a release with no update nor destruction touches the array. */
    T(blockadmit)(block, VSIP_TRUE), put(v, 0, expected[0] == 0), release(block, VSIP_FALSE);
    T(blockadmit)(block, VSIP_TRUE), put(v, 0, expected[0] == 0), T(valldestroy)(v);
    EQUAL(at(other, 0), expected[0]);

    block = T(blockcreate)(SIZE, VSIP_MEM_NONE);
    CHECK(T(blockadmit)(block, VSIP_TRUE) == 0 && same(release(block, VSIP_TRUE), nothing));
    CHECK(same(find(block), nothing) && same(rebind(block, data), nothing));
    T(blockdestroy)(block);
    T(blockdestroy)(NULL);
}

#if IS_FLOAT
/* A deferred call sees the array as it was admitted, though the program has since refilled it. */
static void refill_before_reading(array data, array out)
{
    number expected[SIZE];
    T(vview) *in = T(vbind)(bind(data), 0, 1, SIZE), *sum = T(vbind)(bind(out), SIZE - 1, -1, SIZE);
    T(blockadmit)(T(vgetblock)(in), VSIP_TRUE), T(blockadmit)(T(vgetblock)(sum), VSIP_FALSE);
    T(vadd)(in, in, sum);
    EACH(k, SIZE) expected[SIZE - 1 - k] = 2 * at(data, k);
    release(T(vgetblock)(in), VSIP_FALSE);
    scramble(data);
    release(T(vgetblock)(sum), VSIP_TRUE);
    EACH(k, SIZE) EQUAL(at(out, k), expected[k]);
    drop(in), drop(sum);
}
#endif

#if IS_COMPLEX
#define POINTERS(data) (data).first, (data).second
#else
#define POINTERS(data) (data).first
#endif

static void copies(array data, array other)
{
    (void)data, (void)other;
#if IS_FLOAT || !(IS_COMPLEX || defined TYPE_uc || defined TYPE_bl || defined TYPE_mi || defined TYPE_ti)
    EACH(round, 6) {
        T(vview) *v = MY(vector)(SIZE);
        scramble(data);
        T(vcopyfrom_user)(POINTERS(data), v);
        T(vcopyto_user)(v, POINTERS(other));
        EACH(k, SIZE) CHECK(get(v, k) == at(data, k) && at(other, k) == at(data, k));
        drop(v);
    }
#endif
#if IS_FLOAT
    EACH(round, 8) {
        enum { ROWS = 5, COLUMNS = SIZE / ROWS };
        T(mview) *a = MY(matrix)(ROWS, COLUMNS);
        int by_rows = round % 2;
        scramble(data);
        T(mcopyfrom_user)(POINTERS(data), by_rows ? VSIP_ROW : VSIP_COL, a);
        T(mcopyto_user)(a, by_rows ? VSIP_COL : VSIP_ROW, POINTERS(other));
        EACH(row, ROWS) EACH(column, COLUMNS) {
            vsip_index along = row * COLUMNS + column, down = column * ROWS + row;
            EQUAL(get(a, along), at(data, by_rows ? along : down));
            EQUAL(at(other, by_rows ? down : along), get(a, along));
        }
        drop(a);
    }
#endif
}

int main(void)
{
    vsip_init(NULL);
    EACH(splits, IS_COMPLEX ? 4 : 1) {
        array data = allocate(splits & 1), other = allocate(splits >> 1);
        admit_and_release(data, other);
#if IS_FLOAT
        refill_before_reading(data, other);
#endif
        copies(data, other);
        free(data.first), free(data.second), free(other.first), free(other.second);
    }
#ifdef TYPE_bl
    vsip_scalar_bl truths[] = {0, -1, 256};
    vsip_vview_bl *v = vsip_vbind_bl(vsip_blockbind_bl(truths, 3, VSIP_MEM_NONE), 0, 1, 3);
    vsip_blockadmit_bl(vsip_vgetblock_bl(v), VSIP_TRUE);
    CHECK(!vsip_vget_bl(v, 0) && vsip_vget_bl(v, 1) && vsip_vget_bl(v, 2));
    drop(v);
#endif
    return finish();
}
