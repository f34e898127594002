// Times statements of VSIPL++, each until its result is computed. It takes and prints what calls.c does.

#include <vsip.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
#include <vsip/initfin.hpp>
#include <vsip/random.hpp>
#include <vsip/signal.hpp>

using namespace vsip;

static volatile float sink;

// Prints the median time of `step`, in batches of `steps` that each end with `read`, after one batch to warm up. A step
// is `parts` of what is timed.
template <typename Step, typename Read>
static void time(std::string const& name, double bytes, int steps, double parts, Step step, Read read) {
    std::vector<double> times;
    for (int batch = 0; batch < 8; ++batch) {
        auto const start = std::chrono::steady_clock::now();
        for (int k = 0; k < steps; ++k) {
            step();
            // Keeps the compiler from merging the steps.
            asm volatile("" ::: "memory");
        }
        sink = read();
        times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / steps /
                        parts);
    }
    std::sort(times.begin() + 1, times.end());
    std::printf("%s\t%g\t%g\t0\n", name.c_str(), times[4], bytes);
}

static Vector<float> random_vector(length_type n) {
    Vector<float> v = Rand<float>(n).randu(n);
    sink = v.get(0);
    return v;
}

static void small_statement(length_type n) {
    Vector<float> b = random_vector(n), c = random_vector(n), a(n);
    std::vector<float> x(n, 0.3f), y(n, 0.2f), z(n);
    std::string const name = "A = B * 3.4f + C, on " + std::to_string(n) + " elements";
    time(
        name, 0, 2000, 1,
        [&] {
            a = b * 3.4f + c;
            if (n > 1024) sink = a.get(0);
        },
        [&] { return a.get(0); });
    time(
        "*" + name, 0, 2000, 1,
        [&] {
            for (index_type i = 0; i < z.size(); ++i) z[i] = x[i] * 3.4f + y[i];
        },
        [&] { return z[0]; });
}

// The loop of a port, which is a function of its own as it would be there.
template <typename Access>
__attribute__((noinline)) static void each_element(length_type rows, length_type columns, Access access) {
    for (index_type i = 0; i < rows; ++i) {
        for (index_type j = 0; j < columns; ++j) access(i, j);
    }
}

static void elements(length_type rows, length_type columns) {
    length_type const n = rows * columns;
    Vector<float> v = random_vector(n), w(n);
    Matrix<float> a(rows, columns, 1.f), b(rows, columns);
    std::vector<float> from(n, 1.f), to(n);
    float *const x = from.data(), *const y = to.data();
    auto const none = [] { return 0.f; };
    auto const raw_line = [=] { each_element(1, n, [=](index_type, index_type j) { y[j] = x[j] * 2; }); };
    auto const raw_plane = [=] {
        each_element(rows, columns, [=](index_type i, index_type j) { y[i * columns + j] = x[i * columns + j] * 2; });
    };

    time(
        "w.put(i, v.get(i) * 2)", 0, 4, double(n),
        [&] { each_element(1, n, [&](index_type, index_type j) { w.put(j, v.get(j) * 2); }); }, none);
    time("*w.put(i, v.get(i) * 2)", 0, 4, double(n), raw_line, none);
    time(
        "w(i) = v(i) * 2", 0, 4, double(n),
        [&] { each_element(1, n, [&](index_type, index_type j) { w(j) = v(j) * 2; }); }, none);
    time("*w(i) = v(i) * 2", 0, 4, double(n), raw_line, none);
    time(
        "b.put(i, j, a.get(i, j) * 2)", 0, 4, double(n),
        [&] { each_element(rows, columns, [&](index_type i, index_type j) { b.put(i, j, a.get(i, j) * 2); }); }, none);
    time("*b.put(i, j, a.get(i, j) * 2)", 0, 4, double(n), raw_plane, none);
}

// Each step completes its result, since one that is overwritten unread is never computed.
static void large_statements(length_type n, length_type rows) {
    Vector<float> b = random_vector(n), c = random_vector(n), a(n);
    time(
        "A = B * 3.4f + C, 2^27", 12.0 * double(n), 10, 1,
        [&] {
            a = b * 3.4f + c;
            vsip_complete();
        },
        [&] { return a.get(0); });

    Domain<2> const size(rows, 4096);
    Fftm<cscalar_f, cscalar_f, row, fft_fwd> forward(size, 1);
    Fftm<cscalar_f, cscalar_f, row, fft_inv> inverse(size, 1.f / 4096);
    Rand<cscalar_f> generator(1);
    Matrix<cscalar_f> x = generator.randn(rows, 4096), y(rows, 4096);
    Vector<cscalar_f> h = generator.randn(4096);
    sink = x.get(0, 0).real() + h.get(0).real();
    time(
        "inverse(vmmul<row>(h, forward(x))), 8192 × 4096", 16.0 * double(x.size()), 10, 1,
        [&] {
            y = inverse(vmmul<row>(h, forward(x)));
            vsip_complete();
        },
        [&] { return y.get(0, 0).real(); });
}

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    length_type const length = std::strtoul(argv[1], nullptr, 10);
    vsipl library;
    // Such small blocks are on a GPU only if it is named.
    if (!impl::belongs_far<float>(1)) {
        for (length_type n : {16, 256, 4096}) small_statement(n);
    }
    elements(1024, 1024);
    large_statements(length, length / 4 / 4096);
}
