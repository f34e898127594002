// Transforms, filters, histograms and windows.

#pragma once

#include "impl/filters.hpp"
#include "impl/fourier.hpp"
#include "math.hpp"

namespace vsip {

// The first bin counts the values below `low`, and the last those from `high` on. A NaN is not counted.
template <template <typename, typename> class View = const_Vector, typename T = VSIP_DEFAULT_VALUE_TYPE>
class Histogram {
    using Wide = impl::Either<std::is_integral<T>::value, long long, double>;

  public:
    Histogram(T low, T high, length_type bins) : range_{Wide(low), Wide(high)}, counts_(bins, 0) {
        impl::require(low < high, "the least value of a histogram must be less than its greatest");
        impl::require(bins >= 3, "a histogram needs at least 3 bins");
    }

    Histogram(Histogram const& other) : range_{other.range_[0], other.range_[1]}, counts_(other.counts()) {}
    Histogram& operator=(Histogram const&) = default;
    ~Histogram() = default;

    template <typename Source>
    const_Vector<scalar_i> operator()(Source const& source, bool accumulate = false) {
        if (!accumulate) counts_ = 0;
        if (source.size() == 0) return counts();
        impl::Value const samples = impl::value_as<Wide>(source.impl_handle());
        counts_ += impl::result<1, scalar_i>(impl::cast<scalar_i>(
            impl::own(impl::library::vsip_cxx_count_in_bins(samples.get(), range_, counts_.size()))));
        return counts();
    }

  private:
    // A copy, which later calls leave alone.
    Vector<scalar_i> counts() const { return Vector<scalar_i>(view_cast<scalar_i>(counts_)); }

    Wide range_[2];
    Vector<scalar_i> counts_;
};

namespace impl {

template <typename T>
const_Vector<T> window(library::Window kind, length_type length, double parameter = 0) {
    Vector<T> weights(length);
    deliver<double>(own(library::vsip_cxx_window(kind, length, parameter)), weights, "a window");
    return weights;
}

}  // namespace impl

// Each is computed in double precision, and `blackman<double>(n)` keeps that.
template <typename T = scalar_f>
const_Vector<T> blackman(length_type length) {
    return impl::window<T>(impl::library::Window::blackman, length);
}

template <typename T = scalar_f>
const_Vector<T> cheby(length_type length, double ripple) {
    return impl::window<T>(impl::library::Window::chebyshev, length, ripple);
}

template <typename T = scalar_f>
const_Vector<T> hanning(length_type length) {
    return impl::window<T>(impl::library::Window::hanning, length);
}

template <typename T = scalar_f>
const_Vector<T> kaiser(length_type length, double beta) {
    return impl::window<T>(impl::library::Window::kaiser, length, beta);
}

}  // namespace vsip
