/* types: f d i bl vi mi ti cf cd ci */
/* Direct data access, with each policy and many layouts of the buffer. */

#include "by_element.h"

#if IS_COMPLEX
#define DDA(name) R(dda_c##name)
#else
#define DDA(name) R(dda_##name)
#endif

#if defined TYPE_vi || defined TYPE_mi || defined TYPE_ti
#define HAS_EVERY_RANK 0
#else
#define HAS_EVERY_RANK 1
#endif

enum { IN = VSIP_DDA_SYNC_POLICY_IN, OUT = VSIP_DDA_SYNC_POLICY_OUT, COPY = VSIP_DDA_SYNC_POLICY_COPY };

/* Where elements are, slowest axis first. */
typedef struct {
    vsip_length rank, offset, lengths[3];
    vsip_stride strides[3];
} geometry;

#define GEOMETRY_v(a) ((geometry){1, (a).offset, {(a).length}, {(a).stride}})
#define GEOMETRY_m(a) ((geometry){2, (a).offset, {(a).col_length, (a).row_length}, {(a).col_stride, (a).row_stride}})
#define GEOMETRY_t(a)                                                                                     \
    ((geometry){3, (a).offset, {(a).z_length, (a).y_length, (a).x_length}, {(a).z_stride, (a).y_stride, (a).x_stride}})

/* Whole elements, or else parts that are `step` apart. */
typedef struct {
    T(scalar) *whole;
    R(scalar) *real, *imaginary;
    vsip_length step;
    geometry places;
} buffer;

static vsip_index place(geometry g, vsip_index k)
{
    vsip_index sum = g.offset;
    for (vsip_index axis = g.rank; axis-- > 0; k /= g.lengths[axis])
        sum += k % g.lengths[axis] * g.strides[axis];
    return sum;
}

static number load(buffer b, vsip_index k)
{
    vsip_index at = place(b.places, k);
#if IS_COMPLEX
    if (!b.whole)
        return CMPLX(b.real[at * b.step], b.imaginary[at * b.step]);
#endif
    return MY(number)(b.whole[at]);
}

static void store(buffer b, vsip_index k, number z)
{
    vsip_index at = place(b.places, k);
    if (b.whole)
        b.whole[at] = MY(scalar)(z);
#if IS_COMPLEX
    else
        b.real[at * b.step] = creal(z), b.imaginary[at * b.step] = cimag(z);
#endif
}

/* Only the pointers for the buffer's format are given. */
#if IS_COMPLEX
#define FIND(rank, data, format, b)                                                                       \
    R(scalar) *parts = DDA(rank##ptr_as_inter)(data);                                                     \
    b.whole = DDA(rank##ptr_as_array)(data), b.step = parts ? 2 : 1;                                      \
    int is_split = DDA(rank##ptr_as_split)(data, &b.real, &b.imaginary) == 0;                             \
    CHECK(is_split == (format == VSIP_STORAGE_FORMAT_SPLIT_COMPLEX));                                     \
    CHECK(!!b.whole == (format == VSIP_STORAGE_FORMAT_ARRAY));                                            \
    CHECK(!!parts == (format == VSIP_STORAGE_FORMAT_INTERLEAVED_COMPLEX));                                \
    if (parts)                                                                                            \
        b.real = parts, b.imaginary = parts + 1
#else
#define FIND(rank, data, format, b)                                                                       \
    b.whole = DDA(rank##ptr)(data);                                                                       \
    CHECK(format == VSIP_STORAGE_FORMAT_ARRAY)
#endif

/* The buffer is as it was asked for, or else follows the view, and has `size` elements. */
static void check_layout(buffer b, geometry view, const vsip_datalayout *wanted, vsip_datalayout is, vsip_length size,
                         int is_library_memory)
{
    vsip_dim order[] = {is.order.dim0, is.order.dim1, is.order.dim2};
    vsip_length rank = view.rank, span = 1;
    size_t alignment = is.packing > VSIP_PACK_TYPE_ALIGNED ? 8 << (is.packing - VSIP_PACK_TYPE_ALIGNED_8) : 1;
    size_t bytes = b.whole ? sizeof *b.whole : b.step * sizeof *b.real;
    CHECK(is.dim == rank && b.places.offset == 0);
    CHECK(is.storage_format != VSIP_STORAGE_FORMAT_ANY && is.packing != VSIP_PACK_TYPE_ANY);
    if (wanted) {
        CHECK(memcmp(&wanted->order, &is.order, rank * sizeof(vsip_dim)) == 0);
        CHECK(wanted->packing < VSIP_PACK_TYPE_DENSE || is.packing == wanted->packing);
        CHECK(!IS_COMPLEX || wanted->storage_format == VSIP_STORAGE_FORMAT_ANY ||
              is.storage_format == wanted->storage_format);
    } else {
        EACH(k, rank - 1) CHECK(labs(view.strides[order[k]]) >= labs(view.strides[order[k + 1]]));
    }
    for (vsip_index k = rank; k-- > 0;) {
        vsip_length stride = b.places.strides[order[k]];
        CHECK(b.places.lengths[k] == view.lengths[k]);
        if (k + 2 == rank && is.packing >= VSIP_PACK_TYPE_ALIGNED)
            CHECK(stride >= span && stride * bytes % alignment == 0);
        else
            CHECK(stride == span);
        span = stride * view.lengths[order[k]];
    }
    CHECK(is.packing >= VSIP_PACK_TYPE_ALIGNED ? size >= span : size == span);
    if (is_library_memory)
        CHECK((uintptr_t)(b.whole ? (void *)b.whole : b.real) % alignment == 0);
}

#define ACCESS(rank)                                                                                      \
    static void access_##rank(vsip_datalayout *layout, vsip_dda_sync_policy policy, int has_buffer)       \
    {                                                                                                     \
        T(rank##view) *view = NEW_##rank(MY, next_layout(5) == 0);                                        \
        T(rank##attr) of_view;                                                                            \
        DDA(rank##dataattr) is;                                                                           \
        buffer b = {0};                                                                                   \
        DRAW(view, in_view);                                                                              \
        number in_buffer[count(view)];                                                                    \
        vsip_length size = DDA(rank##required_buffer_size)(view, layout, policy);                         \
        /* Of the exact size, so that valgrind sees an overrun. */                                        \
        void *own = has_buffer ? malloc(size * sizeof(T(scalar))) : NULL;                                 \
        CHECK(DDA(rank##cost)(view, layout, policy) > 0);                                                 \
        CHECK(!DDA(rank##datacreate)(view, layout, 0, own));                                              \
        CHECK(!DDA(rank##datacreate)(view, layout, COPY, own));                                           \
        CHECK(!DDA(rank##datacreate)(NULL, layout, policy, own));                                         \
        DDA(rank##data) *data = DDA(rank##datacreate)(view, layout, policy, own);                         \
        T(rank##getattrib)(view, &of_view);                                                               \
        DDA(rank##datagetattrib)(data, &is);                                                              \
        DDA(rank##datagetattrib)(NULL, &is), DDA(rank##datagetattrib)(data, NULL);                        \
        b.places = GEOMETRY_##rank(*is.attrib);                                                           \
        FIND(rank, data, is.layout->storage_format, b);                                                   \
        CHECK(is.sync_policy == policy && (!own || own == (b.whole ? (void *)b.whole : b.real)));         \
        check_layout(b, GEOMETRY_##rank(of_view), layout, *is.layout, size, !own);                        \
        EACH(k, count(view)) EQUAL(load(b, k), in_buffer[k] = in_view[k]);                                \
                                                                                                          \
        EACH(k, count(view)) put(view, k, draw()), in_view[k] = get(view, k);                             \
        CHECK((DDA(rank##sync_in)(data) == 0) == !!(policy & IN));                                        \
        EACH(k, count(view)) EQUAL(load(b, k), policy & IN ? in_view[k] : in_buffer[k]);                  \
                                                                                                          \
        /* The view takes the buffer as it was at the call, and again at the end. */                      \
        EACH(k, count(view)) store(b, k, in_buffer[k] = draw());                                          \
        CHECK((DDA(rank##sync_out)(data) == 0) == !!(policy & OUT));                                      \
        number last[count(view)];                                                                         \
        EACH(k, count(view)) store(b, k, last[k] = draw());                                               \
        EACH(k, count(view)) EQUAL(get(view, k), kept(policy & OUT ? in_buffer[k] : in_view[k]));         \
        CHECK(DDA(rank##datadestroy)(data) == 0);                                                         \
        free(own);                                                                                        \
        EACH(k, count(view)) EQUAL(get(view, k), kept(policy & OUT ? last[k] : in_view[k]));              \
        CHECK(DDA(rank##sync_in)(NULL) && DDA(rank##sync_out)(NULL) && DDA(rank##datadestroy)(NULL));     \
        drop(view);                                                                                       \
    }

static number kept(number z) { return MY(number)(MY(scalar)(z)); }

ACCESS(v)
#if HAS_EVERY_RANK
ACCESS(m)
ACCESS(t)
#endif

static void each_layout(void (*access)(vsip_datalayout *, vsip_dda_sync_policy, int), vsip_length rank,
                        const vsip_dim_order *orders, int count, int rounds)
{
    EACH(round, rounds) {
        vsip_datalayout layout = {rank, (round + round / 12) % 4, round * 5 % 12, orders[round % count]};
        vsip_dda_sync_policy policy = (1 + next_layout(3)) | next_layout(2) * COPY;
        access(round % 7 == 3 ? NULL : &layout, policy, next_layout(2));
    }
}

/* Two objects write the halves of one block, whose views have gone. */
static void parts_are_independent(void)
{
    T(vview) *all = MY(vector)(6);
    DDA(vdata) *halves[2];
    DRAW(all, a);
    EACH(half, 2) {
        T(vview) *part = T(vsubview)(all, 3 * half, 3);
        halves[half] = DDA(vdatacreate)(part, NULL, IN | OUT, NULL);
        T(vdestroy)(part);
    }
    EACH(half, 2) {
        DDA(vdataattr) is;
        DDA(vdatagetattrib)(halves[half], &is);
        buffer b = {.places = GEOMETRY_v(*is.attrib)};
        FIND(v, halves[half], is.layout->storage_format, b);
        store(b, 1, a[3 * half + 1] = a[3 * half + 1] == 0);
        DDA(vdatadestroy)(halves[half]);
    }
    EACH(k, 6) EQUAL(get(all, k), a[k]);
    drop(all);
}

int main(int argc, char **argv)
{
    int rounds = argc > 1 && strcmp(argv[1], "--brief") == 0 ? 6 : 24;
    vsip_init(NULL);
#if defined TYPE_bl
    draw_from(0, 2, 1);
#else
    draw_from(0, 100, !IS_FLOAT);
#endif
    each_layout(access_v, 1, (vsip_dim_order[]){VSIP_DIM_ORDER_VROW_MAJOR, VSIP_DIM_ORDER_VCOL_MAJOR}, 2, rounds);
#if HAS_EVERY_RANK
    each_layout(access_m, 2, (vsip_dim_order[]){VSIP_DIM_ORDER_MROW_MAJOR, VSIP_DIM_ORDER_MCOL_MAJOR}, 2, rounds);
    vsip_dim_order orders[] = {VSIP_DIM_ORDER_TROW_MAJOR, {1, 2, 0}, VSIP_DIM_ORDER_TCOL_MAJOR, {2, 0, 1}, {0, 2, 1}};
    each_layout(access_t, 3, orders, 5, rounds);
#endif
    CHECK(VSIP_DIM_ORDER_MROW_MAJOR.dim0 == 0 && VSIP_DIM_ORDER_MCOL_MAJOR.dim0 == 1);
    CHECK(VSIP_DIM_ORDER_TROW_MAJOR.dim2 == 2 && VSIP_DIM_ORDER_TCOL_MAJOR.dim2 == 0);
    parts_are_independent();
    return finish();
}
