// Convolutions, correlations, and FIR and IIR filters. Integers are filtered in double precision.

#pragma once

#include "fourier.hpp"

namespace vsip {

// They have the values of C VSIPL's.
enum support_region_type { support_full, support_same, support_min };
enum symmetry_type { nonsym, sym_even_len_odd, sym_even_len_even };
enum bias_type { biased, unbiased };
enum obj_state { state_no_save = 1, state_save = 2 };

namespace impl {

// One of the library's filters, of `D` dimensions. A copy carries on from the same state.
template <dimension_type D, typename T>
class Filter {
  public:
    Filter(library::Filter* made, Shape<D> const& input) : filter_(own(made)), input_(domain_of(input)) {
        for (dimension_type d = 0; d < D; ++d) {
            kernel_.impl_axis(d) = library::vsip_cxx_filter_size(filter_.get(), d, false);
            output_.impl_axis(d) = library::vsip_cxx_filter_size(filter_.get(), d, true);
        }
    }

    Filter(Filter const& other) : Filter(library::vsip_cxx_copy_filter(other.filter_.get()), shape_of(other.input_)) {}
    Filter(Filter&&) noexcept = default;
    Filter& operator=(Filter const& other) { return *this = Filter(other); }
    Filter& operator=(Filter&&) noexcept = default;
    ~Filter() = default;

    template <typename Taps>
    static Value taps(Taps const& given) {
        require(given.size() > 0, "a filter needs at least one tap");
        return value_as<Sample<T>>(given.impl_handle());
    }

    Domain<D> const& kernel() const { return kernel_; }
    Domain<D> const& input() const { return input_; }
    Domain<D> const& output() const { return output_; }
    void reset() { library::vsip_cxx_reset_filter(filter_.get()); }

    template <typename Source, typename Target>
    Value run(Source const& source, Target const& target) {
        require_shape("the input of a filter", source.impl_shape(), shape_of(input_));
        require_shape("the output of a filter", target.impl_shape(), shape_of(output_));
        Value const samples = value_as<Sample<T>>(source.impl_handle(), any_is_far(source, target));
        return own(library::vsip_cxx_run_filter(filter_.get(), samples.get()));
    }

    template <typename Source, typename Target>
    Target apply(Source const& source, Target const& target) {
        deliver<Sample<T>>(run(source, target), target, "the output of a filter");
        return target;
    }

  private:
    Owned<library::Filter> filter_;
    Domain<D> input_;
    Domain<D> kernel_;
    Domain<D> output_;
};

// A constant that a program may also call, since the standard declares it both ways.
template <typename Enum, Enum Own>
struct Callable_constant {
    constexpr operator Enum() const { return Own; }
    constexpr Enum operator()() const { return Own; }
};

}  // namespace impl

// A symmetric kernel is given by its first half along each dimension.
template <template <typename, typename> class View, symmetry_type Symmetry, support_region_type Support,
          typename T = VSIP_DEFAULT_VALUE_TYPE, unsigned Times = 0, alg_hint_type Hint = alg_time>
class Convolution {
    static dimension_type const rank = impl::Rank_of<View>::dim;
    using Filter = impl::Filter<rank, T>;
    static_assert(rank < 3, "a convolution is of vectors or of matrices");

  public:
    static constexpr symmetry_type symmtry = Symmetry;
    static constexpr support_region_type supprt = Support;

    template <typename Taps, impl::If<Taps::dim == rank> = 0>
    Convolution(Taps const& taps, Domain<rank> const& input, length_type decimation = 1)
        : filter_(
              impl::library::vsip_cxx_new_convolution(Filter::taps(taps).get(), Symmetry,
                                                      impl::region(impl::shape_of(input)), decimation, Support, Hint),
              impl::shape_of(input)),
          decimation_(decimation) {}

    // It counts both halves of a symmetric kernel.
    Domain<rank> const& kernel_size() const { return filter_.kernel(); }
    Domain<rank> const& filter_order() const { return filter_.kernel(); }
    Domain<rank> const& input_size() const { return filter_.input(); }
    Domain<rank> const& output_size() const { return filter_.output(); }
    symmetry_type symmetry() const { return Symmetry; }
    support_region_type support() const { return Support; }
    length_type decimation() const { return decimation_; }

    template <typename Source, typename Target>
    Target operator()(Source const& source, Target target) {
        return filter_.apply(source, target);
    }

  private:
    Filter filter_;
    length_type decimation_;
};

template <template <typename, typename> class View, support_region_type Support, typename T = VSIP_DEFAULT_VALUE_TYPE,
          unsigned Times = 0, alg_hint_type Hint = alg_time>
class Correlation {
    static dimension_type const rank = impl::Rank_of<View>::dim;
    static_assert(rank < 3, "a correlation is of vectors or of matrices");

  public:
    static constexpr support_region_type supprt = Support;

    Correlation(Domain<rank> const& reference, Domain<rank> const& input)
        : reference_(impl::domain_of(impl::shape_of(reference))), input_(impl::domain_of(impl::shape_of(input))) {
        for (dimension_type d = 0; d < rank; ++d) {
            output_.impl_axis(d) =
                impl::checked(impl::library::vsip_cxx_lags(reference[d].length(), input[d].length(), Support));
        }
    }

    Domain<rank> const& reference_size() const { return reference_; }
    Domain<rank> const& input_size() const { return input_; }
    Domain<rank> const& output_size() const { return output_; }
    support_region_type support() const { return Support; }

    template <typename Reference, typename Source, typename Target>
    Target operator()(bias_type bias, Reference const& reference, Source const& source, Target target) const {
        using Sample = impl::Sample<T>;
        impl::require_shape("the reference of a correlation", reference.impl_shape(), impl::shape_of(reference_));
        impl::require_shape("the input of a correlation", source.impl_shape(), impl::shape_of(input_));
        bool const is_far = impl::any_is_far(reference, source, target);
        impl::Value const pattern = impl::value_as<Sample>(reference.impl_handle(), is_far);
        impl::Value const samples = impl::value_as<Sample>(source.impl_handle(), is_far);
        impl::deliver<Sample>(impl::own(impl::library::vsip_cxx_correlate(pattern.get(), samples.get(), Support, bias)),
                              target, "the output of a correlation");
        return target;
    }

  private:
    Domain<rank> reference_;
    Domain<rank> input_;
    Domain<rank> output_;
};

template <typename T = VSIP_DEFAULT_VALUE_TYPE, symmetry_type Symmetry = nonsym, obj_state State = state_save,
          unsigned Times = 0, alg_hint_type Hint = alg_time>
class Fir {
    using Filter = impl::Filter<1, T>;

  public:
    static constexpr impl::Callable_constant<symmetry_type, Symmetry> symmetry{};
    static constexpr obj_state continuous_filter = State;

    template <typename T0, typename Block>
    Fir(const_Vector<T0, Block> const& kernel, length_type length, length_type decimation = 1)
        : filter_(
              impl::library::vsip_cxx_new_fir(Filter::taps(kernel).get(), Symmetry, length, decimation, State, Hint),
              length),
          decimation_(decimation) {}

    // The number of taps, with both halves of a symmetric kernel.
    length_type kernel_size() const { return filter_.kernel().size(); }
    length_type filter_order() const { return kernel_size(); }
    length_type input_size() const { return filter_.input().size(); }
    length_type output_size() const { return filter_.output().size(); }
    obj_state continuous_filtering() const { return State; }
    length_type decimation() const { return decimation_; }
    void reset() { filter_.reset(); }

    // It returns the number of outputs, and leaves alone any elements past them.
    template <typename Source, typename T1, typename Block>
    length_type operator()(Source const& source, Vector<T1, Block> target) {
        impl::Value outputs = filter_.run(source, target);
        length_type const count = impl::shape_of<1>(outputs)[0];
        if (count == target.size()) {
            impl::deliver<impl::Sample<T>>(std::move(outputs), target, "the output of a filter");
        } else if (count > 0) {
            impl::deliver<impl::Sample<T>>(std::move(outputs), target(Domain<1>(count)), "the output of a filter");
        }
        return count;
    }

  private:
    Filter filter_;
    length_type decimation_;
};

// Each row of `b` has `b0, b1, b2`, and that of `a` has `a1, a2`. They are real, and the samples may be complex.
template <typename T = VSIP_DEFAULT_VALUE_TYPE, obj_state State = state_save, unsigned Times = 0,
          alg_hint_type Hint = alg_time>
class Iir {
  public:
    static constexpr impl::Callable_constant<obj_state, State> continuous_filtering{};

    template <typename T0, typename Block0, typename T1, typename Block1>
    Iir(const_Matrix<T0, Block0> const& b, const_Matrix<T1, Block1> const& a, length_type length)
        : filter_(impl::library::vsip_cxx_new_iir(coefficients(b).get(), coefficients(a).get(),
                                                  impl::type_code<impl::Sample<T>>(), length, State),
                  length) {}

    // Twice the number of sections.
    length_type kernel_size() const { return filter_.kernel().size(); }
    length_type filter_order() const { return kernel_size(); }
    length_type input_size() const { return filter_.input().size(); }
    length_type output_size() const { return input_size(); }
    void reset() { filter_.reset(); }

    template <typename Source, typename Target>
    Target operator()(Source const& source, Target target) {
        return filter_.apply(source, target);
    }

  private:
    template <typename Given>
    static impl::Value coefficients(Given const& given) {
        impl::require(given.size() > 0, "a filter needs at least one section");
        impl::require(!is_complex<typename Given::value_type>::value || !anytrue(vsip::imag(given) != 0),
                      "the coefficients of an IIR filter must be real");
        return impl::value_as<double>(vsip::real(given).impl_handle(), false);
    }

    impl::Filter<1, T> filter_;
};

// Before C++17, a constant that is bound to a reference needs a definition.
#if __cplusplus < 201703L
template <template <typename, typename> class View, symmetry_type S, support_region_type R, typename T, unsigned Times,
          alg_hint_type H>
constexpr symmetry_type Convolution<View, S, R, T, Times, H>::symmtry;
template <template <typename, typename> class View, symmetry_type S, support_region_type R, typename T, unsigned Times,
          alg_hint_type H>
constexpr support_region_type Convolution<View, S, R, T, Times, H>::supprt;
template <template <typename, typename> class View, support_region_type R, typename T, unsigned Times, alg_hint_type H>
constexpr support_region_type Correlation<View, R, T, Times, H>::supprt;
template <typename T, symmetry_type S, obj_state C, unsigned Times, alg_hint_type H>
constexpr impl::Callable_constant<symmetry_type, S> Fir<T, S, C, Times, H>::symmetry;
template <typename T, symmetry_type S, obj_state C, unsigned Times, alg_hint_type H>
constexpr obj_state Fir<T, S, C, Times, H>::continuous_filter;
template <typename T, obj_state C, unsigned Times, alg_hint_type H>
constexpr impl::Callable_constant<obj_state, C> Iir<T, C, Times, H>::continuous_filtering;
#endif

}  // namespace vsip
