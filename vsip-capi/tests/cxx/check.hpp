// What the test programs share: seeded data, and checks against plain loops.

#pragma once

#include <vsip.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <vector>
#include <vsip/initfin.hpp>

// Any element, for references.
using Number = std::complex<double>;
using Numbers = std::vector<Number>;

inline long& checks_made() {
    static long count = 0;
    return count;
}

inline void check(bool holds, char const* file, int line, char const* claim) {
    ++checks_made();
    if (holds) return;
    (void)std::fprintf(stderr, "%s:%d: %s does not hold\n", file, line, claim);
    std::exit(2);
}

inline void check_close(Number actual, Number expected, double limit, char const* file, int line, char const* name) {
    ++checks_made();
    if (actual == expected || std::abs(actual - expected) <= limit) return;
    (void)std::fprintf(stderr, "%s:%d: %s is %.17g%+.17gi, not %.17g%+.17gi within %g\n", file, line, name,
                       actual.real(), actual.imag(), expected.real(), expected.imag(), limit);
    std::exit(2);
}

template <typename T>
Number number(T const& x) {
    return Number(double(x));
}

template <typename T>
Number number(std::complex<T> const& z) {
    return Number(double(z.real()), double(z.imag()));
}

#define CHECK(...) check(bool(__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)
// The limit is absolute.
#define CLOSE(actual, expected, limit) check_close(number(actual), number(expected), limit, __FILE__, __LINE__, #actual)
#define EQUAL(actual, expected) CLOSE(actual, expected, 0)
#define EACH(index, count) for (vsip::index_type index = 0; (index) < vsip::index_type(count); ++(index))

// The statement throws this exception, with `cause` in its text.
#define THROWS(Exception, cause, ...)                                                   \
    do {                                                                                \
        std::string said = "nothing was thrown";                                        \
        try {                                                                           \
            __VA_ARGS__;                                                                \
        } catch (Exception const& error) {                                              \
            said = error.what();                                                        \
        }                                                                               \
        check(said.find(cause) != std::string::npos, __FILE__, __LINE__, said.c_str()); \
    } while (false)
#define MISUSE(cause, ...) THROWS(std::invalid_argument, cause, __VA_ARGS__)

inline int finish() { return checks_made() > 0 ? 0 : 3; }

// Uniform from 0 to 1, and the same in every run.
inline double uniform() {
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return double(state >> 11) / 9007199254740992.0;
}

inline vsip::length_type below(vsip::length_type limit) { return vsip::length_type(uniform() * double(limit)); }

template <typename T>
void randomise(T& x, double low, double high) {
    x = T(low + (high - low) * uniform());
}

template <typename T>
void randomise(std::complex<T>& z, double low, double high) {
    randomise(reinterpret_cast<T*>(&z)[0], low, high);
    randomise(reinterpret_cast<T*>(&z)[1], low, high);
}

// These count a view's elements row by row.
template <typename T, typename Block>
T element(vsip::const_Vector<T, Block> const& v, vsip::index_type k) {
    return v.get(k);
}

template <typename T, typename Block>
T element(vsip::const_Matrix<T, Block> const& m, vsip::index_type k) {
    return m.get(k / m.size(1), k % m.size(1));
}

template <typename T, typename Block>
T element(vsip::const_Tensor<T, Block> const& t, vsip::index_type k) {
    return t.get(k / t.size(2) / t.size(1), k / t.size(2) % t.size(1), k % t.size(2));
}

template <typename T, typename Block>
void set(vsip::Vector<T, Block> v, vsip::index_type k, T x) {
    v.put(k, x);
}

template <typename T, typename Block>
void set(vsip::Matrix<T, Block> m, vsip::index_type k, T x) {
    m.put(k / m.size(1), k % m.size(1), x);
}

template <typename T, typename Block>
void set(vsip::Tensor<T, Block> t, vsip::index_type k, T x) {
    t.put(k / t.size(2) / t.size(1), k / t.size(2) % t.size(1), k % t.size(2), x);
}

template <typename View>
View randomised(View view, double low = -1, double high = 1) {
    EACH (k, view.size()) {
        typename View::value_type x;
        randomise(x, low, high);
        set(view, k, x);
    }
    return view;
}

template <typename View>
Numbers numbers_of(View const& view) {
    Numbers all(view.size());
    EACH (k, all.size()) all[k] = number(element(view, k));
    return all;
}

inline void check_all(Numbers const& actual, Numbers const& expected, double limit, char const* file, int line,
                      char const* name) {
    check(actual.size() == expected.size(), file, line, "the size");
    EACH (k, actual.size()) check_close(actual[k], expected[k], limit, file, line, name);
}

#define ALL_CLOSE(view, expected, limit) check_all(numbers_of(view), expected, limit, __FILE__, __LINE__, #view)

template <typename T>
double epsilon() {
    return double(std::numeric_limits<typename vsip::scalar_of<T>::type>::epsilon());
}

// The product of matrices that are given row by row.
inline Numbers times(Numbers const& a, Numbers const& b, vsip::length_type depth) {
    vsip::length_type const columns = b.size() / depth;
    Numbers sums(a.size() / depth * columns);
    EACH (k, sums.size())
        EACH (term, depth) sums[k] += a[k / columns * depth + term] * b[term * columns + k % columns];
    return sums;
}

inline vsip_ext_stats statistics() {
    vsip_ext_stats stats;
    vsip_ext_getstats(&stats);
    return stats;
}

// All the kernels so far, on either device.
inline vsip::length_type kernels_run() { return statistics().cpu_kernels + statistics().gpu_kernels; }
