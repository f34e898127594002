// Fourier transforms. An object only records its arguments: the library plans a transform with its neighbours.

#pragma once

#include "core.hpp"

namespace vsip {

enum alg_hint_type { alg_time, alg_space, alg_noise };

// Neither is a dimension, which stands in the same place for a real transform.
int const fft_fwd = -2;
int const fft_inv = -1;

namespace impl {

namespace adl_barrier {

// A transform along one axis or along all, which gives its result by value or by reference.
template <dimension_type D, typename In, typename Out, bool AlongAll, return_mechanism_type Return>
class Transform {
    using Scale = Real<Out>;
    static_assert(is_complex<In>::value || is_complex<Out>::value, "one side of a transform is complex");
    static_assert((kind_of<In>() & fields) != 0 && (kind_of<Out>() & fields) != 0, "transforms take float or double");

  public:
    static dimension_type const dim = D;

    Domain<D> const& input_size() const { return input_; }
    Domain<D> const& output_size() const { return output_; }
    Scale scale() const { return scale_; }
    bool forward() const { return kind_ == library::Transform::forward || kind_ == library::Transform::from_real; }

    template <typename Source, return_mechanism_type Own = Return, If<Own == by_value> = 0>
    Const_view<D, Out> operator()(Source const& source) const {
        return result<D, Out>(of(source, any_is_far(source)));
    }

    template <typename Source, typename Target, return_mechanism_type Own = Return, If<Own == by_reference> = 0>
    Target operator()(Source const& source, Target target) const {
        deliver<Out>(of(source, any_is_far(source, target)), target, "the output of a transform");
        return target;
    }

    template <typename Both, return_mechanism_type Own = Return, If<Own == by_reference> = 0>
    Both operator()(Both both) const {
        static_assert(std::is_same<In, Out>::value, "only a complex transform can be in place");
        return (*this)(both, both);
    }

  protected:
    // `domain` is the size of the real side, which is halved along `axis`.
    Transform(Domain<D> const& domain, Scale scale, dimension_type axis, bool is_inverse)
        : input_(domain_of(shape_of(domain))),
          output_(input_),
          scale_(scale),
          axis_(axis),
          length_(domain[axis].length()) {
        require(domain.size() > 0, "a transform cannot have 0 elements");
        if (!is_complex<In>::value) {
            kind_ = library::Transform::from_real;
            output_.impl_axis(axis) = length_ / 2 + 1;
        } else if (!is_complex<Out>::value) {
            kind_ = library::Transform::to_real;
            input_.impl_axis(axis) = length_ / 2 + 1;
        } else if (is_inverse) {
            kind_ = library::Transform::inverse;
        }
    }

  private:
    template <typename Source>
    Value of(Source const& source, bool is_far) const {
        require_shape("the input of a transform", source.impl_shape(), shape_of(input_));
        Value const samples =
            value_as<Either<is_complex<In>::value, complex<Scale>, Scale>>(source.impl_handle(), is_far);
        return own(library::vsip_cxx_fourier(samples.get(), kind_, axis_, AlongAll, length_, scale_));
    }

    Domain<D> input_;
    Domain<D> output_;
    Scale scale_;
    dimension_type axis_;
    length_type length_;
    library::Transform kind_ = library::Transform::forward;
};

}  // namespace adl_barrier
}  // namespace impl

// `Special` is the direction of a complex transform, or the dimension that a real one halves.
template <template <typename, typename> class View, typename In, typename Out, int Special = 0,
          return_mechanism_type Return = by_value, unsigned Times = 0, alg_hint_type Hint = alg_time>
class Fft : public impl::Transform<impl::Rank_of<View>::dim, In, Out, true, Return> {
    static dimension_type const rank = impl::Rank_of<View>::dim;
    static bool const is_real = !is_complex<In>::value || !is_complex<Out>::value;
    static_assert(is_real || Special == fft_fwd || Special == fft_inv, "a complex transform is fft_fwd or fft_inv");
    static_assert(!is_real || Special < int(rank), "a real transform halves one of its dimensions");

  public:
    // A real transform that is given a direction halves its last dimension.
    Fft(Domain<rank> const& domain, impl::Real<Out> scale)
        : Fft::Transform(domain, scale, Special < 0 ? rank - 1 : dimension_type(Special), Special == fft_inv) {}
};

// A transform of each row, or of each column.
template <typename In, typename Out, int Lines = row, int Direction = fft_fwd, return_mechanism_type Return = by_value,
          unsigned Times = 0, alg_hint_type Hint = alg_time>
class Fftm : public impl::Transform<2, In, Out, false, Return> {
    static_assert(Lines == int(row) || Lines == int(col), "a multiple transform goes by `row` or by `col`");
    static_assert(Direction == fft_fwd || Direction == fft_inv, "the direction is fft_fwd or fft_inv");

  public:
    Fftm(Domain<2> const& domain, impl::Real<Out> scale)
        : Fftm::Transform(domain, scale, 1 - Lines, Direction == fft_inv) {}
};

// Rotates each dimension, so that the element at half its length comes first.
template <typename Source, impl::If_any_view<Source> = 0>
impl::Const_view<Source::dim, typename Source::value_type> freqswap(Source const& source) {
    using T = typename Source::value_type;
    if (!impl::In_library<T>::value) {
        impl::Shape<Source::dim> const shape = source.impl_shape();
        impl::Const_view<Source::dim, T> rotated(impl::From_handle(),
                                                 {impl::Adopted(), new Dense<Source::dim, T>(impl::domain_of(shape))});
        impl::for_each_index(shape, [&](Index<Source::dim> const& to) {
            Index<Source::dim> from;
            for (dimension_type d = 0; d < Source::dim; ++d) from[d] = (to[d] + shape[d] / 2) % shape[d];
            rotated.impl_handle().set(to, source.impl_handle().at(from));
        });
        return rotated;
    }
    return impl::result<Source::dim, T>(
        impl::own(impl::library::vsip_cxx_swap_halves(impl::value_as<T>(source.impl_handle()).get())));
}

template <typename Source, typename Target>
Target freqswap(Source const& source, Target target) {
    return target = vsip::freqswap(source);
}

}  // namespace vsip
