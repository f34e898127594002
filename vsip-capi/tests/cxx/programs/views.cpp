// Domains, copying and assigning, lifetimes, and every kind of subview.

#include <sstream>
#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

#include "../check.hpp"

using namespace std;
using namespace vsip;

static void domains() {
    Domain<1> const d(2, 3, 2);
    CHECK((d + 1).first() == 3 && (1 + d - 2).first() == 1 && (d * 2).stride() == 6 && (d / 2).stride() == 1);
    CHECK(Domain<1>(0, 1, 16) == Domain<1>(15, -1, 16) && d != Domain<1>(2, 1, 2) && Domain<1>().size() == 0);
    CHECK(Domain<2>(3, d).size() == 6 && Domain<3>(2, 3, 4).size() == 24 && Domain<2>(3, 4)[1].length() == 4);
    CHECK(Domain<2>(3, 2).product_conformant(Domain<2>(d, 5)) && !Domain<2>(3, 3).product_conformant(Domain<2>(d, 5)));
    CHECK(Domain<2>(3, 2).element_conformant(Domain<2>(3, d)) && !d.element_conformant(3));
    CHECK(Index<3>(1, 2, 3)[2] == 3 && Index<2>() == Index<2>(0, 0) && Index<1>(4) != Index<1>(5));
}

template <typename T, typename Block>
static T first_of(const_Vector<T, Block> v) {
    return v.get(0);
}

static Vector<float>::subview_type outliving(length_type n) {
    Vector<float> v(n, 7.f);
    return v(Domain<1>(1, 2, 2));
}

static void copies_share_and_assignments_copy(length_type n) {
    Vector<float> a(n, 1.f), b(n, 2.f);
    Vector<float> same = a;
    const_Vector<float> reader = a;
    Vector<double> wider = a;
    Vector<float> copied = reader;
    same.put(0, 5);
    CHECK(first_of(a) == 5 && reader(0) == 5 && wider.get(0) == 1 && copied.get(0) == 1);
    same = b;
    b(0) = 9;
    CHECK(a.get(0) == 2 && &same.block() == &a.block() && reader.length() == n);
    a = Vector<float>(n, 3.f);
    CHECK(same.get(n - 1) == 3 && outliving(n).get(1) == 7 && a(whole_domain).size() == n);
    swap(a, b);
    CHECK(same.get(0) == 9 && b.get(0) == 3);
    swap(a(Domain<1>(2)), b(Domain<1>(1, 1, 2)));
    CHECK(a.get(0) == 3 && b.get(1) == 9 && b.get(2) == 2);
}

// The map from an index of the subview is written out, and reads and writes must follow it.
template <typename Whole, typename Part, typename Place>
static void check_part(Whole whole, Part part, length_type size, Place place) {
    Numbers expected = numbers_of(randomised(whole));
    Numbers own(size);
    EACH (k, size) own[k] = expected[place(k)];
    ALL_CLOSE(part, own, 0);
    part += part;
    EACH (k, size) expected[place(k)] *= 2;
    ALL_CLOSE(whole, expected, 0);
}

template <typename Order>
static void matrix_parts(length_type r, length_type c) {
    Matrix<float, Dense<2, float, Order> > m(r, c);
    check_part(m, m.row(1), c, [=](index_type k) { return c + k; });
    check_part(m, m(whole_domain, 2), r, [=](index_type k) { return k * c + 2; });
    check_part(m, m.diag(), min(r, c), [=](index_type k) { return k * (c + 1); });
    check_part(m, m.diag(-1), min(r - 1, c), [=](index_type k) { return c + k * (c + 1); });
    check_part(m, m.transpose(), r * c, [=](index_type k) { return k % r * c + k / r; });
    check_part(m, m(Domain<2>(Domain<1>(r - 1, -1, r), Domain<1>(0, 2, c / 2))).transpose().col(1), c / 2,
               [=](index_type k) { return (r - 2) * c + 2 * k; });
    // A corner turn, each way.
    Matrix<float> const by_rows = -m;
    m = by_rows;
    ALL_CLOSE(m, numbers_of(by_rows), 0);
    Vector<float, Dense<2, float, Order> > flat(m.block());
    CHECK(flat.size() == r * c && flat.get(1) == (is_same<Order, row2_type>::value ? m.get(0, 1) : m.get(1, 0)));
}

template <typename Order>
static void tensor_parts(length_type z, length_type y, length_type x) {
    typedef Tensor<double, Dense<3, double, Order> > Cube;
    Cube t(z, y, x);
    typename Cube::template subvector<0, 2>::type line = t(1, whole_domain, 2);
    check_part(t, line, y, [=](index_type k) { return (y + k) * x + 2; });
    check_part(t, t(whole_domain, 1, whole_domain), z * x, [=](index_type k) { return (k / x * y + 1) * x + k % x; });
    check_part(t, t(Domain<1>(1, 1, 2), Domain<1>(y), 0), 2 * y, [=](index_type k) { return (y + k) * x; });
    check_part(t, t(Domain<3>(1, 1, x)), x, [=](index_type k) { return k; });
    check_part(t, t.template transpose<2, 0, 1>(), z * y * x,
               [=](index_type k) { return k % (z * y) * x + k / (z * y); });
    Tensor<double> const plain = t + 1;
    t = plain;
    ALL_CLOSE(t, numbers_of(plain), 0);
}

template <typename T>
static void complex_parts(length_type n) {
    Vector<complex<T> > z(n, complex<T>(1, 2));
    z.real() = ramp<T>(0, 1, n);
    z.imag()(Domain<1>(1, 1, n - 1)) *= z(Domain<1>(n - 1)).real();
    z.imag()(0) = 8;
    z(1) += complex<T>(0, 1);
    CHECK(z.get(0) == complex<T>(0, 8) && z(1).imag() == 1 && z.get(n - 1) == complex<T>(T(n - 1), T(2 * n - 4)));
}

static void overlap_acts_as_if_copied(length_type n) {
    Vector<int> v = ramp(0, 1, n);
    v(Domain<1>(1, 1, n - 1)) = v(Domain<1>(n - 1));
    v = v(Domain<1>(n - 1, -1, n));
    EACH (k, n - 1) EQUAL(v.get(k), n - 2 - k);
    Matrix<float> m = randomised(Matrix<float>(n / 100 + 3, n / 100 + 3));
    Numbers const turned = numbers_of(m.transpose());
    m = trans(m);
    ALL_CLOSE(m, turned, 0);
}

// A graph that is still pending, or a copy on a GPU, must not hide a write of one element or see it.
static void elements_and_statements_interleave(length_type n) {
    Vector<float> v(n, 1.f), w(n);
    EACH (round, 3) {
        w = v * 2.f;
        v.put(round, 10);
        v(n - 1 - round) = w.get(round);
        EQUAL(sumval(v), n + 10 * (round + 1));
    }
    v(0) = sumval(v);
    EQUAL(sumval(v), 2 * (n + 30) - 10);
}

static void misuse_is_named() {
    Vector<float> v(8), w(9), none(0);
    Matrix<float> m(2, 3);
    MISUSE("index (8) is outside a view of 8 elements", v.get(8));
    MISUSE("index (0, 3) is outside a view of 2 x 3", m(0, 3) = 1);
    MISUSE("index (2) is outside a view of 2", v(Domain<1>(2)).put(2, 0));
    MISUSE("has 9 elements, and needs 8", v = w);
    MISUSE("has 9 elements, and needs 8", v + w);
    MISUSE("outside dimension 0, which has 8", v(Domain<1>(1, -1, 3)));
    MISUSE("outside dimension 1, which has 3", m.col(3));
    MISUSE("outside dimension 0", v(Domain<1>(0, stride_type(1) << 62, 5)));
    MISUSE("outside a view of 2 x 3", m.diag(-2));
    THROWS(bad_alloc, "alloc", Vector<float>(length_type(1) << 60));
    THROWS(bad_alloc, "alloc", Matrix<float>(length_type(1) << 32, length_type(1) << 32));
    none = v(Domain<1>(8, 1, 0)) * 2.f;
    EQUAL(sumval(none), 0);
}

int main(int argc, char** argv) {
    vsipl library(argc, argv);
    domains();
    for (length_type n : {6, 100, 5000}) {
        copies_share_and_assignments_copy(n);
        complex_parts<float>(n);
        complex_parts<int>(n);
        overlap_acts_as_if_copied(n);
        elements_and_statements_interleave(n + 1);
    }
    for (length_type n : {4, 60}) {
        matrix_parts<row2_type>(n, n + 3);
        matrix_parts<col2_type>(n + 3, n);
        tensor_parts<row3_type>(3, n / 2, n);
        tensor_parts<vsip::tuple<1, 2, 0> >(3, n / 2, n);
    }
    misuse_is_named();
    ostringstream text;
    text << Matrix<int>(2, 2, 3) << '|' << Tensor<int>(2, 1, 2, 1) << '|' << Index<2>(1, 2);
    CHECK(text.str() == "3 3\n3 3|1 1\n\n1 1|(1, 2)");
    return finish();
}
