// What vectors, matrices and tensors share.

#pragma once

#include "element.hpp"
#include "expression.hpp"
#include "operations.hpp"
#include "subblock.hpp"

namespace vsip {
namespace impl {

template <dimension_type D, typename T, typename Block>
class View : public Dimensioned<D> {
  public:
    using block_type = Block;
    using value_type = T;
    using reference_type = T&;
    using const_reference_type = T const&;
    using impl_handle_type = Handle<D, Block>;

    template <dimension_type E>
    using impl_part = typename Part_of<E, impl_handle_type>::type;
    template <dimension_type E>
    using impl_const_part = Const_view<E, T, impl_part<E>>;
    template <dimension_type E>
    using impl_mutable_part = Mutable_view<E, T, impl_part<E>>;

    using const_subview_type = impl_const_part<D>;
    using const_realview_type = Const_view<D, Real<T>, Component<impl_handle_type>>;
    using const_imagview_type = const_realview_type;
    using subview_type = const_subview_type;
    using realview_type = const_realview_type;
    using imagview_type = const_imagview_type;
    using local_type = Const_view<D, T, Block>;
    using local_patch_type = local_type;

    View(From_handle /*tag*/, impl_handle_type handle) : handle_(std::move(handle)) {}
    View(View const&) = default;
    View& operator=(View const&) = delete;
    ~View() = default;

    Block& block() const { return handle_.block(); }
    length_type size() const { return count(impl_shape()); }
    length_type size(dimension_type d) const {
        require(d < D, "the view has no such dimension");
        return impl_shape()[d];
    }

    const_subview_type get(Domain<D> const& domain) const { return impl_select(within(impl_shape(), domain)); }
    const_subview_type operator()(Domain<D> const& domain) const { return get(domain); }
    const_realview_type real() const { return {From_handle(), {handle_, false}}; }
    const_imagview_type imag() const { return {From_handle(), {handle_, true}}; }
    local_type local(index_type /*patch*/ = 0) const { return {From_handle(), handle_}; }

    VSIP_IMPL_INLINE impl_handle_type const& impl_handle() const { return handle_; }
    VSIP_IMPL_INLINE Shape<D> impl_shape() const { return handle_.shape(); }

    template <dimension_type E>
    impl_const_part<E> impl_select(Affine<E, D> const& places) const {
        return {From_handle(), Part_of<E, impl_handle_type>::make(handle_, places)};
    }

  protected:
    template <typename... Rest>
    static impl_handle_type allocate(Domain<D> const& domain, Rest const&... rest) {
        return {Adopted(), new typename std::remove_const<Block>::type(domain, rest...)};
    }

    template <typename Source>
    static impl_handle_type copy_of(Source const& source) {
        impl_handle_type copy = allocate(domain_of(source.impl_shape()), typename Block::map_type());
        impl::assign(copy, source.impl_handle());
        return copy;
    }

  private:
    impl_handle_type handle_;
};

// Adds writing to a const view. Assignment copies elements, and never rebinds.
template <typename Self, typename Const>
class Writable : public Const {
    using T = typename Const::value_type;
    using Handle = typename Const::impl_handle_type;
    static dimension_type const D = Const::dim;

  public:
    using subview_type = typename Const::template impl_mutable_part<D>;
    using realview_type = Mutable_view<D, Real<T>, Component<Handle>>;
    using imagview_type = realview_type;
    using local_type = Self;
    using local_patch_type = Self;

    using Const::Const;
    Writable(Writable const&) = default;
    ~Writable() = default;

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): an assignment may overlap.
    Writable& operator=(Writable const& source) {
        impl::assign(this->impl_handle(), source.impl_handle());
        return *this;
    }

    // NOLINTBEGIN(misc-unconventional-assign-operator): they return the view's own type.
    template <typename X, If<(Operand<X>::dim > 0)> = 0>
    Self& operator=(X const& source) {
        impl::assign(this->impl_handle(), source.impl_handle());
        return static_cast<Self&>(*this);
    }

    template <typename X, If<Operand<X>::dim == 0> = 0>
    Self& operator=(X const& x) {
        impl::assign(this->impl_handle(), Constant<D, T>(this->impl_shape(), impl::convert<T>(Operand<X>::of(x).x)));
        return static_cast<Self&>(*this);
    }
    // NOLINTEND(misc-unconventional-assign-operator)

    // clang-format off
    template <typename X> Self& operator+=(X const& x) { return update(op::Add(), x); }
    template <typename X> Self& operator-=(X const& x) { return update(op::Sub(), x); }
    template <typename X> Self& operator*=(X const& x) { return update(op::Mul(), x); }
    template <typename X> Self& operator/=(X const& x) { return update(op::Div(), x); }
    template <typename X> Self& operator&=(X const& x) { return update(op::Bit_and(), x); }
    template <typename X> Self& operator|=(X const& x) { return update(op::Bit_or(), x); }
    template <typename X> Self& operator^=(X const& x) { return update(op::Bit_xor(), x); }
    // clang-format on

    using Const::imag;
    using Const::real;
    using Const::operator();
    subview_type operator()(Domain<D> const& domain) { return select(within(this->impl_shape(), domain)); }
    realview_type real() { return {From_handle(), {this->impl_handle(), false}}; }
    imagview_type imag() { return {From_handle(), {this->impl_handle(), true}}; }
    Self local(index_type /*patch*/ = 0) const { return static_cast<Self const&>(*this); }

  protected:
    template <dimension_type E>
    typename Const::template impl_mutable_part<E> select(Affine<E, D> const& places) {
        return {From_handle(), Part_of<E, Handle>::make(this->impl_handle(), places)};
    }

  private:
    template <typename Op, typename X>
    Self& update(Op op, X const& x) {
        return *this = impl::call(op, static_cast<Const const&>(*this), x);
    }
};

// A view that holds what the library has built. Later writes to its operands do not change it.
template <dimension_type D, typename T>
Mutable_view<D, T> result(Value const& value) {
    return {From_handle(), {Adopted(), new Dense<D, T>(value)}};
}

// Writes what the library has built, whose elements are of the type `From`.
template <typename From, typename Target>
void deliver(Value value, Target const& target, char const* what) {
    using T = typename Target::value_type;
    require_shape(what, target.impl_shape(), shape_of<Target::dim>(value));
    if (!In_library<T>::value)
        return impl::assign(target.impl_handle(), result<Target::dim, From>(value).impl_handle());
    target.impl_handle().store(cast<T, From>(std::move(value)));
}

// Whether a call on these views runs on the GPU.
template <typename... Views>
bool any_is_far(Views const&... views) {
    return total(views.impl_handle().place()...).is_far;
}

template <template <typename, typename> class Some_view>
struct Rank_of;

// clang-format off
template <> struct Rank_of<const_Vector> : Dimensioned<1> {};
template <> struct Rank_of<Vector> : Dimensioned<1> {};
template <> struct Rank_of<const_Matrix> : Dimensioned<2> {};
template <> struct Rank_of<Matrix> : Dimensioned<2> {};
template <> struct Rank_of<const_Tensor> : Dimensioned<3> {};
template <> struct Rank_of<Tensor> : Dimensioned<3> {};
// clang-format on

}  // namespace impl

template <template <typename, typename> class Some_view, typename T, typename Block>
struct ViewConversion {
    using const_view_type = impl::Const_view<impl::Rank_of<Some_view>::dim, T, Block>;
    using view_type = impl::Mutable_view<impl::Rank_of<Some_view>::dim, T, Block>;
};

}  // namespace vsip
