// The block of an elementwise expression. It holds its operands' handles, and computes nothing until it is used.

#pragma once

#include "handle.hpp"

namespace vsip {

template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<1, T>>
class Vector;
template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<2, T>>
class const_Matrix;
template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<2, T>>
class Matrix;
template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<3, T>>
class const_Tensor;
template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<3, T>>
class Tensor;

namespace impl {

template <dimension_type D, typename T, typename Block = Dense<D, T>>
using Const_view =
    Either<D == 1, const_Vector<T, Block>, Either<D == 2, const_Matrix<T, Block>, const_Tensor<T, Block>>>;

template <dimension_type D, typename T, typename Block = Dense<D, T>>
using Mutable_view = Either<D == 1, Vector<T, Block>, Either<D == 2, Matrix<T, Block>, Tensor<T, Block>>>;

// Marks the constructor of a view that takes its handle.
struct From_handle {};

template <typename Light>
Const_view<Light::dim, typename Light::value_type, Light> view_of(Light light) {
    return {From_handle(), std::move(light)};
}

// A scalar beside views.
template <typename T>
struct Number {
    using value_type = T;
    static dimension_type const dim = 0;
    static length_type const cost = 0;
    static bool const is_lazy = true;

    T x;

    template <dimension_type D>
    VSIP_IMPL_INLINE T const& at(Index<D> const& /*index*/) const {
        return x;
    }
    template <dimension_type D>
    VSIP_IMPL_INLINE T const& peek(Index<D> const& /*index*/) const {
        return x;
    }
    Place place() const { return nowhere; }
};

template <typename T, typename From>
Value value_as(Number<From> const& scalar, bool /*is_far*/) {
    return impl::number(impl::convert<T>(scalar.x));
}

template <typename X, typename = void>
struct Scalar_value {
    using type = Either<std::is_enum<X>::value, int, X>;
};

template <typename X>
struct Scalar_value<X, Valid<typename X::impl_proxy_of>> {
    using type = typename X::impl_proxy_of;
};

// The handle that a scalar or a view has in an expression.
template <typename X, typename = void>
struct Operand {
    using value_type = typename Scalar_value<X>::type;
    using type = Number<value_type>;
    static dimension_type const dim = 0;

    static type of(X const& x) { return {static_cast<value_type>(x)}; }
};

template <typename X>
struct Operand<X, Valid<typename X::impl_handle_type>> {
    using value_type = typename X::value_type;
    using type = typename X::impl_handle_type;
    static dimension_type const dim = X::dim;

    static type const& of(X const& view) { return view.impl_handle(); }
};

template <typename... X>
using If_any_view = If<(total(Operand<X>::dim...) > 0)>;

template <typename X>
using Element = typename Operand<X>::value_type;

// The types that an operation works in, given those of its operands. `operations.hpp` has the rules.
template <typename Op, typename Positions, typename... T>
struct Signature;

template <typename Op, std::size_t... Position, typename... T>
struct Signature<Op, Places<Position...>, T...> {
    using Common = typename Op::template Common<T...>::type;
    using Result = typename Op::template Result<Common>;
    template <std::size_t At, typename Given>
    using Input = typename Op::template Input<Common, Given, At>;

    static bool const is_in_library = (kind_of<Common>() & Op::kinds) != 0 && In_library<Result>::value;

    VSIP_IMPL_INLINE static Result apply(Op const& op, T const&... x) {
        return impl::convert<Result>(op(impl::convert<Input<Position, T>>(x)...));
    }
};

template <typename Op, typename... T>
using Signature_of = Signature<Op, typename Count_up<sizeof...(T)>::type, T...>;

template <std::size_t Position, typename Handle>
struct Slot {
    Handle held;
};

template <dimension_type D, typename Op, typename Positions, typename... Handles>
class Expression;

template <dimension_type D, typename Op, std::size_t... Position, typename... Handles>
class Expression<D, Op, Places<Position...>, Handles...>
    : public Computed_block<Expression<D, Op, Places<Position...>, Handles...>, D,
                            typename Signature_of<Op, typename Handles::value_type...>::Result>,
      private Slot<Position, Handles>... {
    using Types = Signature_of<Op, typename Handles::value_type...>;
    using T = typename Types::Result;

  public:
    static length_type const cost = total(length_type(Op::cost), length_type(Handles::cost)...);
    static bool const is_lazy = All<Types::is_in_library, Handles::is_lazy...>::value;

    explicit Expression(Op op, Handles const&... operands) : Slot<Position, Handles>{operands}..., op_(std::move(op)) {
        bool is_first = true;
        for (bool in_order : {note(operands, is_first)...}) (void)in_order;
    }

    Shape<D> const& shape() const { return shape_; }
    Place place() const { return total(Slot<Position, Handles>::held.place()...); }

    VSIP_IMPL_INLINE T at(Index<D> const& index) const {
        return Types::apply(op_, Slot<Position, Handles>::held.at(index)...);
    }

    // A function of the program's could do anything to the operands.
    bool is_open(bool /*is_written*/) const {
        return Op::kinds != 0 && total(unsigned(!fits_and_is_open(Slot<Position, Handles>::held))...) == 0;
    }

    VSIP_IMPL_INLINE T peek(Index<D> const& index) const {
        return Types::apply(op_, Slot<Position, Handles>::held.peek(index)...);
    }

    Value value(bool is_far) const { return value(is_far, Truth<Types::is_in_library>()); }

  private:
    template <typename Scalar>
    bool fits_and_is_open(Number<Scalar> const& /*scalar*/) const {
        return true;
    }

    template <typename Handle>
    bool fits_and_is_open(Handle const& operand) const {
        return operand.is_open(false) && operand.shape() == shape_;
    }

    template <typename Scalar>
    bool note(Number<Scalar> const& /*scalar*/, bool& /*is_first*/) {
        return false;
    }

    template <typename Handle>
    bool note(Handle const& operand, bool& is_first) {
        static_assert(Handle::dim == D, "the views have different numbers of dimensions");
        if (is_first) shape_ = operand.shape();
        require_shape<D>("an operand of an elementwise function", operand.shape(), shape_);
        return is_first = false;
    }

    Value value(bool is_far, std::true_type /*is_in_library*/) const {
        return Op::lower(value_as<typename Types::template Input<Position, typename Handles::value_type>>(
            Slot<Position, Handles>::held, is_far)...);
    }

    Value value(bool is_far, std::false_type /*is_in_library*/) const { return uploaded<T>(*this, is_far); }

    Op op_;
    Shape<D> shape_;
};

constexpr dimension_type first_rank() { return 0; }

template <typename... Rest>
constexpr dimension_type first_rank(dimension_type rank, Rest... rest) {
    return rank > 0 ? rank : first_rank(rest...);
}

// An operation on views and scalars gives a view, and one on numbers alone gives a number. On anything else it has
// no `type`, so that operators do not claim it.
template <dimension_type D, bool Applies, typename Op, typename Checked, typename... X>
struct Call {};

template <dimension_type D, typename Op, typename... X>
struct Call<D, true, Op, Valid<typename Op::template Common<Element<X>...>::type>, X...> {
    using Block = Expression<D, Op, typename Count_up<sizeof...(X)>::type, typename Operand<X>::type...>;
    using type = Const_view<D, typename Signature_of<Op, Element<X>...>::Result, Block>;

    static type of(Op op, X const&... x) { return {From_handle(), Block(std::move(op), Operand<X>::of(x)...)}; }
};

template <typename Op, typename... X>
struct Call<0, true, Op, Valid<typename Op::template Common<Element<X>...>::type>, X...> {
    using type = typename Signature_of<Op, Element<X>...>::Result;

    static type of(Op const& op, X const&... x) {
        return Signature_of<Op, Element<X>...>::apply(op, Operand<X>::of(x).x...);
    }
};

template <typename Op, typename... X>
using Call_of = Call<first_rank(Operand<X>::dim...),
                     (total(Operand<X>::dim...) > 0) || All<Is_number<Element<X>>::value...>::value, Op, void, X...>;

template <typename Op, typename... X>
typename Call_of<Op, X...>::type call(Op op, X const&... x) {
    return Call_of<Op, X...>::of(std::move(op), x...);
}

// One value at every index.
template <dimension_type D, typename T>
class Constant : public Computed_block<Constant<D, T>, D, T> {
  public:
    static length_type const cost = 0;
    static bool const is_lazy = true;

    Constant(Shape<D> const& shape, T const& x) : shape_(shape), x_(x) {}

    Shape<D> const& shape() const { return shape_; }
    Place place() const { return nowhere; }
    T const& at(Index<D> const& /*index*/) const { return x_; }
    bool is_open(bool /*is_written*/) const { return true; }
    T const& peek(Index<D> const& /*index*/) const { return x_; }
    Value value(bool is_far) const { return impl::filled(x_, shape_, is_far); }

  private:
    Shape<D> shape_;
    T x_;
};

// Each element is its index.
class Counting : public Computed_block<Counting, 1, index_type> {
  public:
    static length_type const cost = 1;
    static bool const is_lazy = true;

    explicit Counting(length_type length) : shape_(length) {}

    Shape<1> const& shape() const { return shape_; }
    Place place() const { return nowhere; }
    Value value(bool is_far) const { return own(library::vsip_cxx_count_up(shape_[0], is_far)); }

    index_type at(Index<1> const& index) const {
        require_inside(index, shape_);
        return index[0];
    }

    bool is_open(bool /*is_written*/) const { return true; }
    index_type peek(Index<1> const& index) const { return index[0]; }

  private:
    Shape<1> shape_;
};

}  // namespace impl
}  // namespace vsip
