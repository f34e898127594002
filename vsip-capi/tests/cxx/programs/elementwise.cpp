// Every elementwise function against a plain loop, as a small statement and as a large one.

#include <vsip/math.hpp>
#include <vsip/selgen.hpp>

#include "../check.hpp"

using namespace std;
using namespace vsip;

// `call` is of the views `a`, `b` and `c`, and `formula` of their elements `x`, `y` and `z`.
#define AGREES(call, formula, ulps)                                                     \
    do {                                                                                \
        Vector<decltype((call).get(0))> const found = call; /* NOLINT(*-copy-*) */      \
        EACH (k, a.size()) {                                                            \
            T const x = a.get(k), y = b.get(k), z = c.get(k);                           \
            Number const expected = number(formula);                                    \
            CLOSE(found.get(k), expected, (ulps) * epsilon<T>() * (1 + abs(expected))); \
            (void)x, (void)y, (void)z;                                                  \
        }                                                                               \
    } while (false)

template <typename T>
struct Operands {
    Vector<T> a, b, c;

    Operands(length_type n, double low, double high)
        : a(randomised(Vector<T>(n), low, high)),
          b(randomised(Vector<T>(n), low, high)),
          c(randomised(Vector<T>(n), low, high)) {}

    void arithmetic() {
        AGREES(add(a, b) - sub(T(3), c), T(T(x + y) - T(T(3) - z)), 0);
        AGREES(mul(a, b) + neg(c) * sq(a), T(T(x * y) + T(T(-z) * T(x * x))), 0);
        AGREES(am(a, T(2), c) + sbm(a, b, c), T(T(T(x + T(2)) * z) + T(T(x - y) * z)), 0);
        AGREES(ma(T(2), b, c) - msb(a, b, T(1)), T(T(T(T(2) * y) + z) - T(T(x * y) - T(1))), 0);
        AGREES(vsip::div(a, b), T(x / y), 8);
        AGREES(ite(a == b || ne(a, T(2)), c, T(1)), x == y || x != T(2) ? z : T(1), 0);
    }

    void order() {
        AGREES(max(a, b) - min(c, T(2)), T((x > y ? x : y) - (z < T(2) ? z : T(2))), 0);
        AGREES(lxor(a < b, ge(b, c)) && !(a > c), ((x < y) != (y >= z)) && !(x > z), 0);
        AGREES(lor(land(le(a, b), gt(b, c)), lnot(lt(a, c))) ^ eq(a, b), ((x <= y && y > z) || !(x < z)) != (x == y),
               0);
        AGREES(maxmg(-a, b) + minmg(a, -c), T(std::max(x, y) + std::min(x, z)), 0);
        AGREES(fmod(a, b), std::fmod(double(x), double(y)), 0);
        AGREES(clip(a, T(2), T(5), T(-1), T(9)), x <= 2 ? T(-1) : x < 5 ? x : T(9), 0);
        AGREES(invclip(a, T(2), T(3), T(5), T(0), T(9)), x < 2 ? x : x < 3 ? T(0) : x <= 5 ? T(9) : x, 0);
    }

    void bits() {
        AGREES((band(a, b) | bnot(c)) ^ bxor(a, T(5)), T(((x & y) | ~z) ^ (x ^ 5)), 0);
        AGREES(bor(a, ~b) & c, T((x | ~y) & z), 0);
    }

    void fields() {
        AGREES(sqrt(a) + recip(b), sqrt(number(x)) + 1.0 / number(y), 8);
        AGREES(exp(a) + log(b) * log10(c), exp(number(x)) + log(number(y)) * log10(number(z)), 16);
        AGREES(sin(a) + cos(b) + tan(c), sin(number(x)) + cos(number(y)) + tan(number(z)), 16);
        AGREES(sinh(a) + cosh(b) + tanh(c), sinh(number(x)) + cosh(number(y)) + tanh(number(z)), 16);
        AGREES(pow(a, b) + pow(c, 2), pow(number(x), number(y)) + number(z * z), 32);
        AGREES(jmul(a, b) + expoavg(0.25f, b, c), number(x) * conj(number(y)) + 0.25 * number(y) + 0.75 * number(z), 8);
        AGREES(mag(a) + magsq(b) + arg(c), abs(number(x)) + norm(number(y)) + arg(number(z)), 8);
        AGREES(maxmgsq(a, b) - minmgsq(a, b), abs(norm(number(x)) - norm(number(y))), 8);
        AGREES(cmplx(real(a), imag(conj(b))), Number(number(x).real(), -number(y).imag()), 0);
    }

    void floats() {
        AGREES(acos(a) + asin(b) + atan(c), acos(double(x)) + asin(double(y)) + atan(double(z)), 8);
        AGREES(atan2(a, -b) + hypot(b, c), atan2(double(x), double(-y)) + hypot(double(y), double(z)), 8);
        AGREES(exp10(a) + rsqrt(b), pow(10.0, x) + 1 / sqrt(double(y)), 8);
        AGREES(floor(a * 9) - ceil(b * 9), std::floor(x * 9) - std::ceil(y * 9), 0);
        AGREES(euler(a) + polartorect(b, c) + polartorect(a), polar(1.0, double(x)) + polar<double>(y, z) + double(x),
               8);
        Vector<complex<T> > pairs = polar(a, b);
        recttopolar(pairs, pairs.real(), pairs.imag());
        AGREES(pairs, Number(x, y), 8);
    }
};

static float halve(float x) { return x / 2; }

struct Is_near {
    typedef bool result_type;
    bool operator()(float a, float b) { return std::abs(a - b) < 0.5f; }
};

static int digits(index_type a, index_type b, index_type c) { return int(100 * a + 10 * b + c); }

static void mixed_types_and_functors(length_type n) {
    typedef float T;
    Vector<T> const a = randomised(Vector<T>(n)), b = randomised(Vector<T>(n)), c = randomised(Vector<T>(n), 1, 9);
    Vector<int> const whole = c;
    AGREES(a * 0.1 + whole, x * 0.1 + int(z), 0);
    AGREES(cmplx(a, b) * 0.1 + cscalar_f(0, 1) / c, Number(x, y) * 0.1 + Number(0, 1 / z), 4);
    AGREES(view_cast<long double>(a) * b + view_cast<cscalar_i>(whole), (long double)x * y + int(z), 0);
    AGREES(sqrt(whole) + (a > b), int(std::sqrt(int(z))) + int(x > y), 0);
    AGREES(unary(halve, a + b) * c, (x + y) / 2 * z, 0);
    AGREES(binary(Is_near(), a, b) + binary<int>(Is_near(), a, b), 2 * int(std::abs(x - y) < 0.5f), 0);
    Vector<index_type> const places = ramp<index_type>(0, 1, n);
    AGREES(ternary(digits, places, places + 1, places), 111 * k + 10, 0);
    AGREES(ramp(cscalar_f(1, 2), cscalar_f(0.5, -1), n), Number(1 + 0.5 * double(k), 2 - double(k)), 0);
    AGREES((a * b)(Domain<1>(n - 1, -1, n))(Domain<1>(n - 1, -1, n)), x * y, 0);
    Vector<T> updated = a + 0;
    (((updated += b) *= 2.0) -= 1) /= c;
    AGREES(updated, ((x + y) * 2 - 1) / z, 0);
    Vector<int> masked = whole + 0;
    ((masked |= 16) ^= whole) &= 17;
    AGREES(masked, 16, 0);
}

template <typename T>
static void reductions(length_type rows, double low, double high) {
    Matrix<T, Dense<2, T, col2_type> > m = randomised(Matrix<T, Dense<2, T, col2_type> >(rows, 7), low, high);
    Numbers const all = numbers_of(m);
    Number sum, squares;
    double power = 0;
    index_type greatest = 0, least = 0;
    EACH (k, all.size()) {
        sum += all[k];
        squares += all[k] * all[k];
        power += norm(all[k]);
        if (norm(all[k]) > norm(all[greatest])) greatest = k;
        if (norm(all[k]) < norm(all[least])) least = k;
    }
    double const size = double(all.size()), limit = 4 * epsilon<T>(), rounding = limit == 0 ? 1.5 : limit;
    CLOSE(sumval(m), sum, limit * size);
    CLOSE(sumsqval(m), squares, limit * size);
    CLOSE(meanval(m), sum / size, rounding);
    CLOSE(meansqval(m), power / size, rounding);
    Index<2> at;
    CLOSE(maxmgsqval(m, at), norm(all[greatest]), limit);
    CHECK(at == Index<2>(greatest / 7, greatest % 7));
    CLOSE(minmgsqval(m, at), norm(all[least]), limit);
    CHECK(at == Index<2>(least / 7, least % 7));
    CLOSE(maxmgval(m, at), abs(all[greatest]), rounding);
    CLOSE(minmgval(m, at), abs(all[least]), rounding);
}

static void extremes_and_truths(length_type n) {
    Vector<float> v(n, -5.f);
    v.put(1, NAN);
    v(2) = v(n - 1) = -1;
    v.put(3, -9);
    Index<1> at;
    CHECK(maxval(v, at) == -1 && at[0] == 2 && minval(v, at) == -9 && at[0] == 3);
    CHECK(sumval(v > -2) == 2 && anytrue(v < -8) && !anytrue(v > 0) && !alltrue(v < 0) && alltrue(v != 0));
    Vector<short> bits(n, 6);
    bits.put(n - 2, 12);
    CHECK(alltrue(bits) == 4 && anytrue(bits) == 14 && maxval(bits, at) == 12 && at[0] == n - 2);
}

static_assert(is_same<Promotion<char, int>::type, int>::value && is_same<Promotion<short, short>::type, short>::value,
              "");
static_assert(is_same<Promotion<cscalar_f, double>::type, cscalar_d>::value, "");
static_assert(is_same<Promotion<long, cscalar_i>::type, complex<long> >::value, "");

// What the language leaves undefined has the library's value, in a small statement as in a large one.
void integer_limits(length_type n) {
    int const most = std::numeric_limits<int>::max();
    int const least = std::numeric_limits<int>::min();
    Vector<int> whole(n);
    EQUAL((whole = Vector<float>(n, 3e9f)).get(0), most);
    EQUAL((whole = whole + 1).get(0), least);
    EQUAL(Vector<int>(whole / -1 + mag(whole) - whole * 3).get(0), least);
    EQUAL(Vector<int>(whole / 0 + whole % 0 + whole % -1).get(0), 0);
    EQUAL((whole = Vector<double>(n, std::nan(""))).get(0), 0);
    EQUAL(Vector<unsigned char>(Vector<float>(n, -17.f)).get(0), 0);
}

int main() {
    vsipl library;
    integer_limits(2);
    integer_limits(20000);
    // Scalar forms stay unambiguous with both namespaces open.
    CHECK(sqrt(4.f) == 2 && abs(-2) == 2 && div(7, 2).rem == 1 && vsip::div(7, 2) == 3 && max(1, 2) == 2 &&
          max(1, 2.5) == 2.5);
    CHECK(mag(cscalar_f(3, 4)) == 5 && magsq(cscalar_f(3, 4)) == 25 && ma(2, 3, 4) == 10 &&
          polartorect(2.f) == cscalar_f(2));
    for (length_type n : {5, 3000}) {
        Operands<float> singles(n, 0.1, 0.9);
        singles.arithmetic();
        singles.fields();
        singles.floats();
        Operands<double>(n, 1, 7).order();
        Operands<cscalar_d> pairs(n, 0.1, 0.9);
        pairs.arithmetic();
        pairs.fields();
        Operands<short> shorts(n, 1, 7);
        shorts.arithmetic();
        shorts.order();
        Operands<unsigned>(n, 0, 4e9).bits();
        mixed_types_and_functors(n);
        reductions<cscalar_f>(n / 3, -1, 1);
        reductions<int>(n / 3, -9, 5);
        extremes_and_truths(n);
    }
    return finish();
}
