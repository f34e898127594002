// The elementwise functions and operators. Any operand may be a scalar.

#pragma once

#include <algorithm>
#include <cmath>
#include <complex>

#include "tensor.hpp"

// The rest of a function whose result has the type of its one expression.
#define VSIP_IMPL_RETURNS(...) \
    ->decltype(__VA_ARGS__) { return __VA_ARGS__; }

// A function of views, or of numbers alone.
#define VSIP_IMPL_FUNCTION_1(name, ...) \
    template <typename A>               \
    auto name(A const& a) VSIP_IMPL_RETURNS(__VA_ARGS__)
#define VSIP_IMPL_FUNCTION_2(name, ...) \
    template <typename A, typename B>   \
    auto name(A const& a, B const& b) VSIP_IMPL_RETURNS(__VA_ARGS__)
#define VSIP_IMPL_FUNCTION_3(name, ...)           \
    template <typename A, typename B, typename C> \
    auto name(A const& a, B const& b, C const& c) VSIP_IMPL_RETURNS(__VA_ARGS__)

// One that needs a view, since the language or the standard library has it for numbers.
#define VSIP_IMPL_OF_VIEW_1(name, Op)               \
    template <typename A, impl::If_any_view<A> = 0> \
    auto name(A const& a) VSIP_IMPL_RETURNS(impl::call(impl::op::Op(), a))
#define VSIP_IMPL_OF_VIEW_2(name, Op)                              \
    template <typename A, typename B, impl::If_any_view<A, B> = 0> \
    auto name(A const& a, B const& b) VSIP_IMPL_RETURNS(impl::call(impl::op::Op(), a, b))

#define VSIP_IMPL_OWN_1(name, Op) VSIP_IMPL_FUNCTION_1(name, impl::call(impl::op::Op(), a))
#define VSIP_IMPL_OWN_2(name, Op) VSIP_IMPL_FUNCTION_2(name, impl::call(impl::op::Op(), a, b))

// The scalar forms are the standard library's own, so that a program may open both namespaces.
#define VSIP_IMPL_AS_STD_1(name, Op) \
    using std::name;                 \
    VSIP_IMPL_OF_VIEW_1(name, Op)
#define VSIP_IMPL_AS_STD_2(name, Op) \
    using std::name;                 \
    VSIP_IMPL_OF_VIEW_2(name, Op)

// For two views of one type, the standard library's template would otherwise be the better match.
#define VSIP_IMPL_OF_TWO_ALIKE(name, Op)                                            \
    template <template <typename, typename> class View, typename T, typename Block, \
              impl::If_any_view<View<T, Block>> = 0>                                \
    auto name(View<T, Block> const& a, View<T, Block> const& b) VSIP_IMPL_RETURNS(impl::call(impl::op::Op(), a, b))

namespace vsip {

// clang-format off
VSIP_IMPL_AS_STD_1(abs, Mag)    VSIP_IMPL_AS_STD_1(acos, Acos)    VSIP_IMPL_AS_STD_1(arg, Arg)
VSIP_IMPL_AS_STD_1(asin, Asin)  VSIP_IMPL_AS_STD_1(atan, Atan)    VSIP_IMPL_AS_STD_2(atan2, Atan2)
VSIP_IMPL_AS_STD_1(ceil, Ceil)  VSIP_IMPL_AS_STD_1(conj, Conj)    VSIP_IMPL_AS_STD_1(cos, Cos)
VSIP_IMPL_AS_STD_1(cosh, Cosh)  VSIP_IMPL_AS_STD_1(exp, Exp)      VSIP_IMPL_AS_STD_1(floor, Floor)
VSIP_IMPL_AS_STD_2(fmod, Fmod)  VSIP_IMPL_AS_STD_2(hypot, Hypot)  VSIP_IMPL_AS_STD_1(imag, Im)
VSIP_IMPL_AS_STD_1(log, Log)    VSIP_IMPL_AS_STD_1(log10, Log10)  VSIP_IMPL_AS_STD_2(polar, Polar)
VSIP_IMPL_AS_STD_2(pow, Pow)    VSIP_IMPL_AS_STD_1(real, Re)      VSIP_IMPL_AS_STD_1(sin, Sin)
VSIP_IMPL_AS_STD_1(sinh, Sinh)  VSIP_IMPL_AS_STD_1(sqrt, Sqrt)    VSIP_IMPL_AS_STD_1(tan, Tan)
VSIP_IMPL_AS_STD_1(tanh, Tanh)

VSIP_IMPL_OWN_2(add, Add)       VSIP_IMPL_OWN_2(sub, Sub)         VSIP_IMPL_OWN_2(mul, Mul)
VSIP_IMPL_OWN_2(div, Div)       VSIP_IMPL_OWN_1(neg, Neg)         VSIP_IMPL_OWN_1(recip, Recip)
VSIP_IMPL_OWN_1(sq, Square)     VSIP_IMPL_OWN_1(rsqrt, Rsqrt)     VSIP_IMPL_OWN_1(exp10, Exp10)
VSIP_IMPL_OWN_1(mag, Mag)       VSIP_IMPL_OWN_1(magsq, Magsq)     VSIP_IMPL_OWN_1(euler, Euler)
VSIP_IMPL_OWN_2(cmplx, Cmplx)   VSIP_IMPL_OWN_2(max, Max)         VSIP_IMPL_OWN_2(min, Min)
VSIP_IMPL_OWN_2(eq, Eq)         VSIP_IMPL_OWN_2(ne, Ne)           VSIP_IMPL_OWN_2(lt, Lt)
VSIP_IMPL_OWN_2(le, Le)         VSIP_IMPL_OWN_2(gt, Gt)           VSIP_IMPL_OWN_2(ge, Ge)
VSIP_IMPL_OWN_2(land, And)      VSIP_IMPL_OWN_2(lor, Or)          VSIP_IMPL_OWN_2(lxor, Xor)
VSIP_IMPL_OWN_1(lnot, Not)      VSIP_IMPL_OWN_2(band, Bit_and)    VSIP_IMPL_OWN_2(bor, Bit_or)
VSIP_IMPL_OWN_2(bxor, Bit_xor)  VSIP_IMPL_OWN_1(bnot, Bit_not)

VSIP_IMPL_OF_VIEW_2(operator+, Add)      VSIP_IMPL_OF_VIEW_2(operator-, Sub)      VSIP_IMPL_OF_VIEW_1(operator-, Neg)
VSIP_IMPL_OF_VIEW_2(operator*, Mul)      VSIP_IMPL_OF_VIEW_2(operator/, Div)      VSIP_IMPL_OF_VIEW_2(operator%, Fmod)
VSIP_IMPL_OF_VIEW_2(operator==, Eq)      VSIP_IMPL_OF_VIEW_2(operator!=, Ne)      VSIP_IMPL_OF_VIEW_2(operator<, Lt)
VSIP_IMPL_OF_VIEW_2(operator<=, Le)      VSIP_IMPL_OF_VIEW_2(operator>, Gt)       VSIP_IMPL_OF_VIEW_2(operator>=, Ge)
VSIP_IMPL_OF_VIEW_2(operator&&, And)     VSIP_IMPL_OF_VIEW_2(operator||, Or)      VSIP_IMPL_OF_VIEW_1(operator!, Not)
VSIP_IMPL_OF_VIEW_2(operator&, Bit_and)  VSIP_IMPL_OF_VIEW_2(operator|, Bit_or)   VSIP_IMPL_OF_VIEW_2(operator^, Bit_xor)
VSIP_IMPL_OF_VIEW_1(operator~, Bit_not)

VSIP_IMPL_FUNCTION_2(jmul, vsip::mul(a, impl::call(impl::op::Conj(), b)))
VSIP_IMPL_FUNCTION_2(maxmg, vsip::max(vsip::mag(a), vsip::mag(b)))
VSIP_IMPL_FUNCTION_2(minmg, vsip::min(vsip::mag(a), vsip::mag(b)))
VSIP_IMPL_FUNCTION_2(maxmgsq, vsip::max(vsip::magsq(a), vsip::magsq(b)))
VSIP_IMPL_FUNCTION_2(minmgsq, vsip::min(vsip::magsq(a), vsip::magsq(b)))
VSIP_IMPL_FUNCTION_3(am, vsip::mul(vsip::add(a, b), c))
VSIP_IMPL_FUNCTION_3(sbm, vsip::mul(vsip::sub(a, b), c))
VSIP_IMPL_FUNCTION_3(ma, vsip::add(vsip::mul(a, b), c))
VSIP_IMPL_FUNCTION_3(msb, vsip::sub(vsip::mul(a, b), c))
VSIP_IMPL_FUNCTION_3(expoavg, vsip::ma(a, b, vsip::mul(vsip::sub(impl::Real<impl::Element<A>>(1), a), c)))
VSIP_IMPL_FUNCTION_3(ite, impl::call(impl::op::Select(), a, b, c))

VSIP_IMPL_FUNCTION_2(polartorect, impl::call(impl::op::Polar(), a, b))
VSIP_IMPL_FUNCTION_1(polartorect, vsip::cmplx(a, impl::Element<A>()))

VSIP_IMPL_OF_TWO_ALIKE(max, Max)  VSIP_IMPL_OF_TWO_ALIKE(min, Min)  VSIP_IMPL_OF_TWO_ALIKE(polar, Polar)
    // clang-format on

    // The elements of a view as another type.
    template <typename To, typename A, impl::If_any_view<A> = 0>
    auto view_cast(A const& a) VSIP_IMPL_RETURNS(impl::call(impl::op::Convert<To>(), a));

template <typename T, typename Part>
void recttopolar(complex<T> const z, Part& radius, Part& angle) {
    radius = std::abs(z);
    angle = std::arg(z);
}

template <typename Source, typename Radius, typename Angle, impl::If_any_view<Source> = 0>
void recttopolar(Source const& z, Radius radius, Angle angle) {
    // The results may be the parts of `z`.
    impl::Mutable_view<Source::dim, typename Source::value_type> const copy(view_cast<typename Source::value_type>(z));
    radius = mag(copy);
    angle = arg(copy);
}

namespace impl {

struct Deduced;

template <typename Output, typename Function, typename... X>
using User_of = op::User<
    Either<std::is_same<Output, Deduced>::value,
           typename std::decay<decltype(std::declval<Function&>()(std::declval<Element<X>&>()...))>::type, Output>,
    Function>;

}  // namespace impl

// These apply a function of the program's on the host. The type of its result may be named first.
template <typename Output = impl::Deduced, typename Function, typename A, impl::If_any_view<A> = 0>
auto unary(Function f, A const& a) VSIP_IMPL_RETURNS(impl::call(impl::User_of<Output, Function, A>(f), a));

template <typename Output = impl::Deduced, typename Function, typename A, typename B, impl::If_any_view<A, B> = 0>
auto binary(Function f, A const& a, B const& b)
    VSIP_IMPL_RETURNS(impl::call(impl::User_of<Output, Function, A, B>(f), a, b));

template <typename Output = impl::Deduced, typename Function, typename A, typename B, typename C,
          impl::If_any_view<A, B, C> = 0>
auto ternary(Function f, A const& a, B const& b, C const& c)
    VSIP_IMPL_RETURNS(impl::call(impl::User_of<Output, Function, A, B, C>(f), a, b, c));

}  // namespace vsip

#undef VSIP_IMPL_FUNCTION_1
#undef VSIP_IMPL_FUNCTION_2
#undef VSIP_IMPL_FUNCTION_3
#undef VSIP_IMPL_OF_VIEW_1
#undef VSIP_IMPL_OF_VIEW_2
#undef VSIP_IMPL_OF_TWO_ALIKE
#undef VSIP_IMPL_OWN_1
#undef VSIP_IMPL_OWN_2
#undef VSIP_IMPL_AS_STD_1
#undef VSIP_IMPL_AS_STD_2
