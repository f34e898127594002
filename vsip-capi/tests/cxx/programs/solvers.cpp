// Each solver's results, multiplied back by plain loops.

#include <vsip/solvers.hpp>

#include "../check.hpp"

using namespace vsip;

template <typename A, typename B>
static Numbers product(A const& a, B const& b) {
    return times(numbers_of(a), numbers_of(b), a.size(1));
}

template <typename T>
static Matrix<T> identity(length_type n) {
    Matrix<T> m(n, n, T());
    m.diag() = 1;
    return m;
}

#define IS_PRODUCT(expected, a, b) check_all(product(a, b), numbers_of(expected), limit, __FILE__, __LINE__, #expected)

template <typename T>
static void square_systems(length_type n) {
    double const limit = 20 * double(n) * epsilon<T>();
    Matrix<T> a = randomised(Matrix<T>(n, n)), x(n, 2);
    Matrix<T> const b = randomised(Matrix<T>(n, 2));
    a.diag() += T(2 * float(n));
    lud<T, by_reference> lu(n);
    CHECK(!lu.template solve<mat_ntrans>(b, x) && lu.decompose(a) && lu.template solve<mat_herm>(b, x));
    IS_PRODUCT(b, herm(a), x);
    lud<T> by_value_lu(n);
    CHECK(by_value_lu.decompose(a));
    lud<T> const copy = by_value_lu;
    CHECK(!by_value_lu.decompose(Matrix<T>(n, n, T(1))));
    THROWS(computation_error, "singular", by_value_lu.template solve<mat_ntrans>(b));
    IS_PRODUCT(b, trans(a), copy.template solve<mat_trans>(b));
    MISUSE("the right-hand side has 2 x", copy.template solve<mat_ntrans>(trans(b)));

    Matrix<T> const hermitian = a + herm(a);
    for (mat_uplo half : {lower, upper}) {
        Matrix<T> spoilt = hermitian * T(1);
        spoilt.diag(half == lower ? 1 : -1) = 99;
        chold<T> cholesky(half, n);
        CHECK(cholesky.decompose(spoilt) && cholesky.uplo() == half && cholesky.length() == n);
        IS_PRODUCT(b, hermitian, cholesky.solve(b));
        CHECK(!cholesky.decompose(Matrix<T>(-hermitian)));
        THROWS(computation_error, "positive definite", cholesky.solve(b));
    }

    Vector<T> first_row = hermitian.row(0), work(n);
    EACH (k, n)
        a.diag(index_difference_type(k)) = first_row.get(k), a.diag(-index_difference_type(k)) = conj(first_row).get(k);
    toepsol(first_row, b.col(0), work, x.col(0));
    x.col(1) = toepsol(first_row, b.col(1), work);
    IS_PRODUCT(b, a, x);
    THROWS(computation_error, "positive definite", toepsol(-first_row, b.col(0), work));
}

template <typename T>
static void least_squares(length_type m, length_type n) {
    double const limit = 50 * double(m) * epsilon<T>();
    Matrix<T> a = randomised(Matrix<T>(m, n)), x(n, 3);
    a.diag() += T(4);
    Matrix<T> const known = randomised(Matrix<T>(n, 3)), gram = prod(herm(a), a);
    ALL_CLOSE(llsqsol(a, prod(a, known)), numbers_of(known), limit);
    IS_PRODUCT(known, gram, covsol(a, known, x));
    for (storage_type storage : {qrd_saveq1, qrd_saveq}) {
        length_type const width = storage == qrd_saveq ? m : n;
        qrd<T> qr(m, n, storage);
        CHECK(qr.decompose(a));
        Matrix<T> const q = qr.template prodq<mat_ntrans, mat_lside>(identity<T>(width));
        Matrix<T> const r = qr.template prodq<mat_herm, mat_lside>(a);
        IS_PRODUCT(identity<T>(width), herm(q), q);
        IS_PRODUCT(a, q, r);
        IS_PRODUCT((qr.template prodq<mat_ntrans, mat_rside>(trans(a))), trans(a), q);
        IS_PRODUCT((qr.template prodq<mat_herm, mat_rside>(trans(r))), trans(r), herm(q));
        IS_PRODUCT((qr.template prodq<mat_trans, mat_lside>(a)), trans(q), a);
        CHECK(qr.template rsol<mat_herm>(known, T(2), x));
        IS_PRODUCT(known * T(2), herm(r(Domain<2>(n, n))), x);
    }
    a.col(1) = 0;
    THROWS(computation_error, "vsip", llsqsol(a, a));
    MISUSE("fewer rows", qrd<T>(n, m, qrd_saveq));
}

template <typename T>
static void singular_values(length_type m, length_type n) {
    length_type const p = std::min(m, n);
    double const limit = 20 * double(m + n) * epsilon<T>();
    Matrix<T> a = randomised(Matrix<T>(m, n));
    svd<T> thin(m, n, svd_uvpart, svd_uvpart);
    Vector<typename scalar_of<T>::type> const values = thin.decompose(a);
    IS_PRODUCT(a, vmmul<row>(values, thin.u(0, p - 1)), herm(thin.v(0, p - 1)));
    IS_PRODUCT((thin.template produ<mat_herm, mat_lside>(a)), herm(thin.u(0, p - 1)), a);
    IS_PRODUCT((thin.template prodv<mat_ntrans, mat_rside>(a)), a, thin.v(0, p - 1));

    svd<T, by_reference> full(m, n, svd_uvfull, svd_uvnos);
    Vector<typename scalar_of<T>::type> again(p);
    Matrix<T> u(m, m);
    CHECK(full.decompose(a, again) && full.u(0, m - 1, u));
    ALL_CLOSE(again, numbers_of(values), limit);
    IS_PRODUCT(identity<T>(m), herm(u), u);
    MISUSE("svd_uvnos", full.v(0, 0, u));
    a.put(0, 0, T(NAN));
    CHECK(!full.decompose(a, again) && !full.u(0, m - 1, u));
    THROWS(computation_error, "finite", thin.decompose(a));
}

int main() {
    vsipl library;
    for (length_type n : {3, 12}) {
        square_systems<float>(n);
        square_systems<cscalar_d>(n);
        least_squares<cscalar_f>(n + 4, n);
        singular_values<cscalar_f>(n + 2, n);
        singular_values<cscalar_f>(n, n + 2);
    }
    return finish();
}
