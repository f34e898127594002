// Products, running sums, selection and random numbers, against plain loops.

#include <vsip/random.hpp>
#include <vsip/selgen.hpp>

#include "../check.hpp"

using namespace vsip;

template <typename T>
static void products(length_type r, length_type depth, length_type c, double range) {
    Matrix<T> const a = randomised(Matrix<T>(r, depth), -range, range),
                    b = randomised(Matrix<T>(depth, c), -range, range);
    Vector<T> const x = a.row(0), y = b.col(1);
    double const limit = 4 * double(depth) * epsilon<T>();
    Numbers const ab = times(numbers_of(a), numbers_of(b), depth);
    ALL_CLOSE(prod(a, b), ab, limit);
    ALL_CLOSE(prodt(a, trans(b)), ab, limit);
    ALL_CLOSE(prodh(a, herm(b)), ab, limit);
    ALL_CLOSE(prodj(a, conj(b)), ab, limit);
    ALL_CLOSE(prod(a, y), times(numbers_of(a), numbers_of(y), depth), limit);
    ALL_CLOSE(prod(x, b), times(numbers_of(x), numbers_of(b), depth), limit);
    CLOSE(dot(x, y), ab[1], limit);
    CLOSE(cvjdot(x, conj(y)), ab[1], limit);

    Matrix<T> sum(r, c, T(1));
    gemp<mat_herm, mat_ntrans>(T(2), herm(a), b, T(3), sum);
    gems<mat_trans>(T(1), trans(prod(a, b)), T(-1), sum);
    EACH (k, ab.size()) CLOSE(element(sum, k), -ab[k] - 3.0, 4 * limit);

    Matrix<T> const scaled = vmmul<row>(x, a), down = vmmul<col>(y, b), pairs = outer(T(2), x, y),
                    blocks = kron(T(2), x, y);
    EACH (i, r)
        EACH (j, depth) CLOSE(scaled(i, j), number(x(j)) * number(a(i, j)), limit);
    EACH (i, depth)
        EACH (j, c) CLOSE(down(i, j), number(y(i)) * number(b(i, j)), limit);
    EACH (i, depth)
        EACH (j, depth) {
            CLOSE(pairs(i, j), 2.0 * number(x(i)) * conj(number(y(j))), limit);
            CLOSE(blocks(i, j), 2.0 * number(x(j)) * number(y(i)), limit);
        }
    Matrix<T> const corner = b(Domain<2>(2, 3)), tiled = kron(T(2), a, corner);
    EACH (i, 2 * r)
        EACH (j, 3 * depth) CLOSE(tiled(i, j), 2.0 * number(a(i / 2, j / 3)) * number(corner(i % 2, j % 3)), limit);
    ALL_CLOSE(prod3(a(Domain<2>(3, 3)), x(Domain<1>(3))),
              times(numbers_of(a(Domain<2>(3, 3))), numbers_of(x(Domain<1>(3))), 3), limit);
    MISUSE("do not fit", prod(a, a));
    MISUSE("needs 4 x 4", prod4(a, b));
}

template <typename T>
static void running_sums(length_type n) {
    Matrix<T> const terms = randomised(Matrix<T>(5, n), -9, 9);
    Matrix<T> along(5, n), down(5, n);
    cumsum<row>(terms, along);
    cumsum<col>(terms, down);
    Numbers by_row = numbers_of(terms), by_column = by_row;
    EACH (k, 5 * n) {
        if (k % n > 0) by_row[k] += by_row[k - 1];
        if (k >= n) by_column[k] += by_column[k - n];
    }
    ALL_CLOSE(along, by_row, 9 * double(n) * epsilon<T>());
    ALL_CLOSE(down, by_column, 90 * epsilon<T>());
}

static bool is_above(float a, float b) { return a > b; }

static void selection(length_type n) {
    Matrix<float> m = randomised(Matrix<float>(4, n));
    Numbers expected = numbers_of(m);
    Vector<Index<2> > places(4 * n);
    length_type const count = indexbool(m > 0.5f, places);
    Vector<float> const found = gather(m, places(Domain<1>(count)));
    index_type seen = 0;
    EACH (k, 4 * n) {
        if (expected[k].real() <= 0.5) continue;
        CHECK(places.get(seen) == Index<2>(k / n, k % n) && found.get(seen) == expected[k].real());
        expected[k] = -expected[k];
        ++seen;
    }
    CHECK(seen == count && count > 0);
    scatter(-found, places(Domain<1>(count)), m);
    ALL_CLOSE(m, expected, 0);
    MISUSE("too few elements", indexbool(m < 2.f, places(Domain<1>(3))));
    places = Index<2>(4, 0);
    MISUSE("index (4, 0) is outside", gather(m, places));

    Vector<float> const rising = ramp(0.f, 1.f, n), level(n, 2.5f);
    CHECK(first(0, is_above, rising, level) == 3 && first(4, is_above, level, rising) == n &&
          first(n + 2, is_above, level, rising) == n + 2);
    Vector<cscalar_f> mixed(n);
    CLOSE(modulate(rising, 0.3f, 0.1f, mixed), double(n) * 0.3f + 0.1f, 1e-7 * double(n));
    EACH (k, n) CLOSE(mixed.get(k), std::polar(double(k), double(k) * 0.3f + 0.1f), 4e-7 * double(k));
}

// The standard's generator, written out.
static void random_numbers(length_type n) {
    unsigned x = 7, y = 1;
    auto const next = [&]() -> double {
        x = 1664525 * x + 1013904223;
        y = 69069 * y + 3;
        return double((x - y) >> 8 | 1) / 16777216;
    };
    Rand<float> generator(7);
    EQUAL(generator.randu(), next());
    Rand<float>::matrix_type const drawn = generator.randu(2, n);
    EACH (k, 2 * n) EQUAL(element(drawn, k), next());
    Vector<float> const normal = generator.randn(n);
    EACH (k, n) {
        double sum = 6;
        EACH (term, 12) sum -= next();
        CLOSE(normal.get(k), sum, 1e-5);
    }
    Rand<cscalar_d> one(3, 4, 2), same(3, 4, 2, false);
    CHECK(one.randn(3).get(0) == same.randn());
    MISUSE("only 4 streams", Rand<float>(0, 4, 5));
}

int main() {
    vsipl library;
    for (length_type n : {5, 40}) {
        products<cscalar_f>(n - 2, n, n + 3, 1);
        products<int>(n - 2, n, n + 3, 9);
    }
    for (length_type n : {6, 3000}) {
        running_sums<float>(n);
        running_sums<cscalar_i>(n);
        selection(n);
        random_numbers(n);
    }
    return finish();
}
