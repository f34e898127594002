/* types: f d cf cd */
/* Rows and columns in another order. */

#include "dense.h"

static vsip_vview_vi *shuffled(vsip_length n)
{
    vsip_vview_vi *order = vector_vi(n);
    EACH(k, n) {
        vsip_index other = uniform() * (k + 1);
        put(order, k, get(order, other));
        put(order, other, k);
    }
    return order;
}

static dense permuted(dense a, vsip_major major, const vsip_vview_vi *order)
{
    dense result = a;
    EACH_ELEMENT(i, j, a) {
        AT(result, i, j) = major == VSIP_ROW ? AT(a, vsip_vget_vi(order, i), j) : AT(a, i, vsip_vget_vi(order, j));
    }
    return result;
}

static void once(vsip_length m, vsip_length n, vsip_major major)
{
    dense a = random_dense(m, n);
    T(mview) *input = matrix_of(a), *output = MY(matrix)(m, n);
    vsip_vview_vi *order = shuffled(major == VSIP_ROW ? m : n);
    dense expected = permuted(a, major, order);
    T(mpermute_once)(input, major, order, output);
    T(mpermute_once)(input, major, order, input);
    ALL_EQUAL(from_matrix(output), expected);
    ALL_EQUAL(from_matrix(input), expected);
    drop(input), drop(output), drop(order);
}

static void with_an_object(vsip_length m, vsip_length n, vsip_major major)
{
    vsip_permute *permutation = T(mpermute_create)(m, n, major);
    EACH(reuse, 3) {
        dense a = random_dense(m, n);
        T(mview) *input = matrix_of(a), *output = MY(matrix)(m, n);
        vsip_vview_vi *order = shuffled(major == VSIP_ROW ? m : n);
        dense expected = permuted(a, major, order);
        CHECK(vsip_permute_init(permutation, order) == permutation && vsip_permute_init(NULL, order) == NULL);
        /* The object has its own copy. */
        fill(order, 0, 0);
        drop(order);
        T(mpermute)(input, permutation, output);
        T(mpermute)(input, permutation, input);
        ALL_EQUAL(from_matrix(output), expected);
        ALL_EQUAL(from_matrix(input), expected);
        drop(input), drop(output);
    }
    vsip_permute_destroy(permutation);
}

int main(void)
{
    const vsip_length sizes[][2] = {{1, 1}, {3, 4}, {30, 1}, {5, 31}};
    vsip_init(NULL);
    EACH(k, 4) for (vsip_major major = VSIP_ROW; major <= VSIP_COL; major++) {
        once(sizes[k][0], sizes[k][1], major);
        with_an_object(sizes[k][0], sizes[k][1], major);
    }
    vsip_permute_destroy(NULL);
    return finish();
}
