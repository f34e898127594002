// Transforms, filters, histograms and windows against their defining sums, and the fusion of a chain.

#include <vsip/selgen.hpp>
#include <vsip/signal.hpp>

#include "../check.hpp"

using namespace vsip;

// The transform of row-major numbers along an axis of this length and stride.
static Numbers dft(Numbers const& x, length_type length, length_type stride, double sign) {
    Numbers bins(x.size());
    EACH (k, x.size()) {
        index_type const own = k / stride % length;
        EACH (t, length)
            bins[k] += x[k + (t - own) * stride] *
                       std::polar(1.0, sign * 2 * M_PI * double(own * t % length) / double(length));
    }
    return bins;
}

static Numbers first_along(Numbers const& x, length_type length, length_type stride, length_type kept) {
    Numbers part;
    EACH (k, x.size())
        if (k / stride % length < kept) part.push_back(x[k]);
    return part;
}

template <typename T>
static void transforms(length_type z, length_type y, length_type x) {
    typedef complex<T> C;
    double const limit = 4 * double(z * y * x) * epsilon<T>();
    Tensor<C> const cube = randomised(Tensor<C>(z, y, x));
    Matrix<C> m = cube(0, whole_domain, whole_domain);
    Numbers const plane = numbers_of(m);

    Fft<const_Vector, C, C, fft_fwd> forward(x, 1);
    auto const kept = forward(m.row(0));
    (void)forward(m.row(1));
    ALL_CLOSE(kept, dft(numbers_of(m.row(0)), x, 1, -1), limit);
    Fft<Vector, C, C, fft_inv, by_reference> inverse(y, 1);
    EACH (j, x) inverse(m.col(j));
    ALL_CLOSE(m, dft(plane, y, x, 1), limit);
    Fftm<C, C, col, fft_fwd, by_reference>(Domain<2>(y, x), T(1) / T(y))(m);
    ALL_CLOSE(m, plane, limit);
    ALL_CLOSE((Fftm<C, C, row, fft_inv>(Domain<2>(y, x), 1)(m)), dft(plane, x, 1, 1), limit);
    ALL_CLOSE((Fft<const_Matrix, C, C, fft_inv>(Domain<2>(y, x), 1)(m)), dft(dft(plane, x, 1, 1), y, x, 1), limit);

    Fft<const_Tensor, T, C, 1> from_real(Domain<3>(z, y, x), 1);
    CHECK(from_real.forward() && from_real.output_size() == Domain<3>(z, y / 2 + 1, x) && !inverse.forward());
    Tensor<C> const bins = from_real(cube.real());
    ALL_CLOSE(bins,
              first_along(dft(dft(dft(numbers_of(cube.real()), x, 1, -1), y, x, -1), z, y * x, -1), y, x, y / 2 + 1),
              limit);
    Tensor<T, Dense<3, T, col3_type> > back(z, y, x);
    Fft<const_Tensor, C, T, 1, by_reference>(Domain<3>(z, y, x), T(1) / T(z * y * x))(bins, back);
    ALL_CLOSE(back, numbers_of(cube.real()), limit);
    ALL_CLOSE((Fftm<T, C, col>(Domain<2>(y, x), 1)(m.imag())),
              first_along(dft(numbers_of(m.imag()), y, x, -1), y, x, y / 2 + 1), limit);

    Matrix<C> const swapped = freqswap(m);
    EACH (i, y)
        EACH (j, x) CHECK(swapped(i, j) == m.get((i + y / 2) % y, (j + x / 2) % x));
    MISUSE("the input of a transform has", forward(m.col(0)));
    MISUSE("the output of a transform has", inverse(m.col(0), m.row(0)));
}

static void fast_convolution_is_one_kernel() {
    Domain<2> const size(8, 256);
    Fftm<cscalar_f, cscalar_f, row, fft_fwd> forward(size, 1);
    Fftm<cscalar_f, cscalar_f, row, fft_inv> inverse(size, 1.f / 256);
    Matrix<cscalar_f> x = randomised(Matrix<cscalar_f>(8, 256));
    Vector<cscalar_f> const delay = euler(ramp(0., -2 * M_PI / 256, 256));
    cscalar_f const start = x.get(3, 0);
    EACH (round, 3) {
        length_type const before = kernels_run();
        x = inverse(vmmul<row>(delay, forward(x)));
        CLOSE(x.get(3, round + 1), start, 1e-5);
        CHECK(round == 0 || kernels_run() == before + 1);
    }
}

// Element (i, j) of the full convolution, and the number of its terms.
static Number convolved(Numbers const& h, Domain<2> const& taps, Numbers const& x, Domain<2> const& size, index_type i,
                        index_type j, double* terms = nullptr) {
    Number sum;
    EACH (u, taps[0].size())
        EACH (v, taps[1].size()) {
            if (i - u >= size[0].size() || j - v >= size[1].size()) continue;
            sum += h[u * taps[1].size() + v] * x[(i - u) * size[1].size() + j - v];
            if (terms != nullptr) ++*terms;
        }
    return sum;
}

template <typename T, support_region_type Support>
static void convolutions(length_type step) {
    auto const first = [](length_type taps) {
        return Support == support_full ? 0 : Support == support_same ? taps / 2 : taps - 1;
    };
    double const limit = 200 * epsilon<T>();
    Matrix<T> const h = randomised(Matrix<T>(3, 4), -3, 3), x = randomised(Matrix<T>(9, 11), -3, 3);
    Convolution<const_Matrix, nonsym, Support, T> of_matrices(h, Domain<2>(9, 11), step);
    Matrix<T> y(of_matrices.output_size()[0].size(), of_matrices.output_size()[1].size());
    of_matrices(x, y);
    CHECK(y.size(1) == (Support == support_full ? 13 / step : 10 / step - (Support == support_min ? 3 / step : 0)) + 1);
    EACH (i, y.size(0))
        EACH (j, y.size(1)) {
            CLOSE(y(i, j),
                  convolved(numbers_of(h), Domain<2>(3, 4), numbers_of(x), Domain<2>(9, 11), first(3) + i * step,
                            first(4) + j * step),
                  limit);
        }

    Convolution<const_Vector, sym_even_len_odd, Support, T> of_vectors(h.col(0), 11, step);
    Numbers whole = numbers_of(h.col(0));
    whole.insert(whole.end(), {conj(whole[1]), conj(whole[0])});
    Vector<T> const line = of_vectors(x.row(0), Vector<T>(of_vectors.output_size().size()));
    CHECK(of_vectors.kernel_size().size() == 5 && of_vectors.decimation() == step && of_vectors.support() == Support);
    EACH (j, line.size())
        CLOSE(line(j),
              convolved(whole, Domain<2>(1, 5), numbers_of(x.row(0)), Domain<2>(1, 11), 0, first(5) + j * step), limit);
}

template <support_region_type Support>
static void correlations() {
    auto const first = [](length_type taps) {
        return Support == support_full ? 0 : Support == support_same ? (taps - 1) / 2 : taps - 1;
    };
    Matrix<cscalar_f> const r = randomised(Matrix<cscalar_f>(3, 4)), x = randomised(Matrix<cscalar_f>(6, 7));
    Numbers const reversed = numbers_of(r(Domain<2>(Domain<1>(2, -1, 3), Domain<1>(3, -1, 4))));
    Correlation<const_Matrix, Support, cscalar_f> of_matrices(Domain<2>(3, 4), Domain<2>(6, 7));
    Matrix<cscalar_f> y(of_matrices.output_size()[0].size(), of_matrices.output_size()[1].size());
    of_matrices(unbiased, r, x, y);
    EACH (i, y.size(0))
        EACH (j, y.size(1)) {
            double terms = 0;
            Number const sum = convolved(reversed, Domain<2>(3, 4), numbers_of(conj(x)), Domain<2>(6, 7), first(3) + i,
                                         first(4) + j, &terms);
            CLOSE(y(i, j), sum / terms, 1e-6);
        }
    Correlation<const_Vector, Support, cscalar_f>(4, 7)(biased, r.row(2), x.row(0), y.row(0));
    EACH (j, y.size(1))
        CLOSE(y(0, j),
              convolved(reversed, Domain<2>(1, 4), numbers_of(conj(x.row(0))), Domain<2>(1, 7), 0, first(4) + j), 1e-5);
}

template <typename T>
static void streams(length_type n) {
    Vector<T> const taps = randomised(Vector<T>(5)), x = randomised(Vector<T>(4 * n));
    Numbers const samples = numbers_of(x);
    typedef Fir<T, nonsym, state_save> Filter;
    Filter fir(taps, n, 3);
    CHECK(fir.kernel_size() == 5 && fir.output_size() == (n + 2) / 3 && Filter::symmetry == nonsym &&
          fir.symmetry() == nonsym);
    Vector<T> y(fir.output_size());
    index_type made = 0;
    EACH (segment, 4) {
        Filter carrying_on = fir;
        fir.reset();
        length_type const count = carrying_on(x(Domain<1>(segment * n, 1, n)), y);
        EACH (k, count)
            CLOSE(y.get(k), convolved(numbers_of(taps), Domain<2>(1, 5), samples, Domain<2>(1, 4 * n), 0, 3 * made++),
                  1e-5);
        fir = carrying_on;
    }
    CHECK(made == (4 * n + 2) / 3);
    MISUSE("the input of a filter has", fir(x, y));

    Matrix<T> b(2, 3, T(0.5)), a(2, 2, T(0.25));
    Iir<T> iir(b, a, n);
    Numbers expected = samples;
    EACH (section, 2) {
        Numbers const in = expected;
        EACH (k, 4 * n) {
            expected[k] = 0;
            EACH (lag, std::min<index_type>(k + 1, 3))
                expected[k] += 0.5 * in[k - lag] - (lag > 0 ? 0.25 * expected[k - lag] : 0);
        }
    }
    Vector<T> filtered(4 * n);
    EACH (segment, 4) iir(x(Domain<1>(segment * n, 1, n)), filtered(Domain<1>(segment * n, 1, n)));
    ALL_CLOSE(filtered, expected, 1e-6);
    CHECK(iir.kernel_size() == 4 && iir.continuous_filtering() == state_save);
}

static void histograms_and_windows() {
    Histogram<const_Vector, float> histogram(0, 8, 6);
    const_Vector<scalar_i> const once = histogram(ramp(-1.f, 1.f, 11));
    ALL_CLOSE(histogram(Vector<float>(3, 2.f), true), Numbers({1, 2, 5, 2, 2, 2}), 0);
    ALL_CLOSE(once, Numbers({1, 2, 2, 2, 2, 2}), 0);
    ALL_CLOSE((Histogram<const_Matrix, int>(0, 3, 5)(Matrix<int>(2, 3, 1))), Numbers({0, 0, 6, 0, 0}), 0);

    const_Vector<float> const hann = hanning(9), black = blackman(9);
    EACH (k, 9) {
        CLOSE(hann(k), 0.5 - 0.5 * cos(2 * M_PI * double(k + 1) / 10), 1e-7);
        CLOSE(black(k), 0.42 - 0.5 * cos(M_PI * double(k) / 4) + 0.08 * cos(M_PI * double(k) / 2), 1e-7);
    }
    // 1 / I0(2), and for three points, the ends that put the side lobe at 1 / 11 of the main one.
    CLOSE(kaiser<double>(5, 2).get(0), 1 / 2.2795853023360673, 1e-14);
    CLOSE(cheby(3, 20).get(0), 0.6, 1e-7);
    MISUSE("at least 2 elements", blackman(1));
}

int main() {
    vsipl library;
    transforms<float>(2, 4, 5);
    transforms<double>(3, 6, 21);
    fast_convolution_is_one_kernel();
    for (length_type step : {1, 3}) {
        convolutions<cscalar_f, support_full>(step);
        convolutions<int, support_same>(step);
        convolutions<double, support_min>(step);
    }
    correlations<support_full>();
    correlations<support_same>();
    correlations<support_min>();
    streams<float>(7);
    streams<cscalar_f>(100);
    histograms_and_windows();
    return finish();
}
