/* Matrices in plain C, for references, and their passage to and from views of the program's type. */

#ifndef DENSE_H
#define DENSE_H

#include "check.h"

enum { MAX_ELEMENTS = 1600 };

typedef struct {
    vsip_length rows, columns;
    number elements[MAX_ELEMENTS];
} dense;

#define AT(a, i, j) (a).elements[(i) * (a).columns + (j)]
#define EACH_ELEMENT(i, j, a) EACH(i, (a).rows) EACH(j, (a).columns)

/* The transpose that undoes a unitary matrix of the program's type. */
#define ADJOINT (IS_COMPLEX ? VSIP_MAT_HERM : VSIP_MAT_TRANS)

/* `z` as the program's type holds it. */
static inline number rounded(number z)
{
    return MY(number)(MY(scalar)(z));
}

static inline dense zeros(vsip_length rows, vsip_length columns)
{
    CHECK(rows * columns <= MAX_ELEMENTS);
    return (dense){.rows = rows, .columns = columns};
}

static inline dense identity(vsip_length n)
{
    dense a = zeros(n, n);
    EACH(i, n) AT(a, i, i) = 1;
    return a;
}

static inline dense random_dense(vsip_length rows, vsip_length columns)
{
    dense a = zeros(rows, columns);
    EACH_ELEMENT(i, j, a) AT(a, i, j) = rounded(random_number(-1, 1));
    return a;
}

static inline dense in_form(vsip_mat_op op, dense a)
{
    int transposes = op == VSIP_MAT_TRANS || op == VSIP_MAT_HERM;
    int conjugates = op == VSIP_MAT_CONJ || op == VSIP_MAT_HERM;
    dense result = transposes ? zeros(a.columns, a.rows) : a;
    EACH_ELEMENT(i, j, result) {
        number element = transposes ? AT(a, j, i) : AT(a, i, j);
        AT(result, i, j) = conjugates ? conj(element) : element;
    }
    return result;
}

static inline dense adjoint(dense a)
{
    return in_form(VSIP_MAT_HERM, a);
}

static inline dense product(dense a, dense b)
{
    dense c = zeros(a.rows, b.columns);
    CHECK(a.columns == b.rows);
    EACH_ELEMENT(i, j, c) {
        long double complex sum = 0;
        EACH(k, a.columns) sum += (long double complex)AT(a, i, k) * AT(b, k, j);
        AT(c, i, j) = sum;
    }
    return c;
}

static inline dense scaled(number scale, dense a)
{
    EACH_ELEMENT(i, j, a) AT(a, i, j) *= scale;
    return a;
}

static inline dense sum(dense a, dense b)
{
    EACH_ELEMENT(i, j, a) AT(a, i, j) += AT(b, i, j);
    return a;
}

/* The part of this size whose first element is in row 0 and column `first`. */
static inline dense part(dense a, vsip_index first, vsip_length rows, vsip_length columns)
{
    dense result = zeros(rows, columns);
    EACH_ELEMENT(i, j, result) AT(result, i, j) = AT(a, i, first + j);
    return result;
}

/* The Frobenius norm. */
static inline double norm(dense a)
{
    double squares = 0;
    EACH_ELEMENT(i, j, a) squares += pow(cabs(AT(a, i, j)), 2);
    return sqrt(squares);
}

static inline T(mview) *matrix_of(dense a)
{
    T(mview) *view = MY(matrix)(a.rows, a.columns);
    EACH(k, count(view)) put(view, k, a.elements[k]);
    return view;
}

static inline T(vview) *vector_of(dense a)
{
    T(vview) *view = MY(vector)(a.rows * a.columns);
    EACH(k, count(view)) put(view, k, a.elements[k]);
    return view;
}

static inline dense from_matrix(const T(mview) *view)
{
    dense a = zeros(T(mgetcollength)(view), T(mgetrowlength)(view));
    copy_out(view, a.elements);
    return a;
}

/* As a column. */
static inline dense from_vector(const T(vview) *view)
{
    dense a = zeros(count(view), 1);
    copy_out(view, a.elements);
    return a;
}

static inline void check_dense(dense actual, dense expected, double limit, const char *file, int line, const char *name)
{
    check(actual.rows == expected.rows && actual.columns == expected.columns, file, line, "the same shape");
    EACH_ELEMENT(i, j, actual) check_close(AT(actual, i, j), AT(expected, i, j), limit, file, line, name);
}

/* The limit is absolute, and for each element. */
#define ALL_CLOSE(actual, expected, limit) check_dense(actual, expected, limit, __FILE__, __LINE__, #actual)
#define ALL_EQUAL(actual, expected) ALL_CLOSE(actual, expected, 0)

/* What a backward stable method may leave of `a x - b`, where `a` has at most `n` rows and columns. */
static inline double residual_limit(vsip_length n, dense a, dense x)
{
    return (n + 8) * EPSILON * norm(a) * norm(x);
}

#define SOLVES(a, x, b) ALL_CLOSE(product(a, x), b, residual_limit((a).rows, a, x))

/* ---- Products with Q, U or V ---- */

/* Multiplies `c` in place by a form of the factor that `object` holds, and gives the status. */
typedef int multiplier(const void *object, vsip_mat_op op, vsip_mat_side side, const T(mview) *c);

/* Does that to `c`, for a result of this size, in the corner of a matrix with room for both. */
static inline dense multiplied(multiplier *multiply, const void *object, vsip_mat_op op, vsip_mat_side side, dense c,
                               vsip_length rows, vsip_length columns)
{
    dense room = random_dense(fmax(rows, c.rows) + 1, fmax(columns, c.columns) + 1);
    EACH_ELEMENT(i, j, c) AT(room, i, j) = AT(c, i, j);
    T(mview) *whole = matrix_of(room), *operand = T(msubview)(whole, 0, 0, c.rows, c.columns);
    CHECK(multiply(object, op, side, operand) == 0);
    CHECK(T(mgetcollength)(operand) == c.rows && T(mgetrowlength)(operand) == c.columns);
    dense after = from_matrix(whole);
    EACH_ELEMENT(i, j, room) if (i >= rows || j >= columns) EQUAL(AT(after, i, j), AT(room, i, j));
    T(mdestroy)(operand), drop(whole);
    return part(after, 0, rows, columns);
}

/* Checks that `factor` has orthonormal columns, and that every product with it is what `multiply` gives. */
static inline void check_unitary(multiplier *multiply, const void *object, dense factor, vsip_length count)
{
    double unit = 4 * (factor.rows + 2) * EPSILON;
    ALL_CLOSE(product(adjoint(factor), factor), identity(factor.columns), unit);
    for (vsip_mat_op op = VSIP_MAT_NTRANS; op <= ADJOINT; op++) {
        dense form = in_form(op, factor), c = random_dense(form.columns, count), d = random_dense(count, form.rows);
        ALL_CLOSE(multiplied(multiply, object, op, VSIP_MAT_LSIDE, c, form.rows, count), product(form, c),
                  unit * norm(c));
        ALL_CLOSE(multiplied(multiply, object, op, VSIP_MAT_RSIDE, d, count, form.columns), product(d, form),
                  unit * norm(d));
    }
}

#endif
