// The elementwise operations. Each has its rule of types, its form for one element, and its row in the library's table.

#pragma once

#include <cmath>

#include "value.hpp"

namespace vsip {
namespace impl {
namespace op {

// The usual rule: operands are promoted to a common type, which is also the result's. The library has the operation
// for the `Kinds` of that type, and it takes as long as `Cost` additions.
template <unsigned Kinds, unsigned Cost = 1>
struct Promoting {
    static unsigned const kinds = Kinds;
    static unsigned const cost = Cost;

    template <typename... T>
    struct Common : Promoted<T...> {};
    template <typename Common, typename Given, std::size_t Position>
    using Input = Common;
    template <typename Common>
    using Result = Common;
};

// A real operand beside a complex one stays real, which saves time and keeps infinities from turning into NaN.
template <unsigned Cost = 1>
struct Arithmetic : Promoting<numbers, Cost> {
    template <typename Common, typename Given, std::size_t Position>
    using Input = Either<is_complex<Given>::value, Common, Real<Common>>;
};

template <unsigned Kinds>
struct Comparing : Promoting<Kinds> {
    template <typename Common>
    using Result = bool;
};

struct Logical : Promoting<truths> {
    template <typename... T>
    struct Common {
        using type = bool;
    };
};

template <unsigned Kinds, unsigned Cost = 1>
struct To_real : Promoting<Kinds, Cost> {
    template <typename Common>
    using Result = Real<Common>;
};

template <unsigned Cost = 1>
struct To_complex : Promoting<floats, Cost> {
    template <typename Common>
    using Result = complex<Common>;
};

unsigned const slow = 30;
using Of_floats = Promoting<floats, slow>;
using Of_fields = Promoting<fields, slow>;

// The library's formula. The standard's also looks for infinities, and so has a branch.
template <typename T>
VSIP_IMPL_INLINE complex<T> times(complex<T> const& a, complex<T> const& b) {
    return complex<T>(a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real());
}

template <typename A, typename B>
VSIP_IMPL_INLINE auto times(A const& a, B const& b) -> decltype(a * b) {
    return a * b;
}

// These take a real number to have no imaginary part.
template <typename T>
T real_part(T const& x) {
    return x;
}
template <typename T>
T real_part(complex<T> const& z) {
    return z.real();
}
template <typename T>
T imaginary_part(T const& /*x*/) {
    return T();
}
template <typename T>
T imaginary_part(complex<T> const& z) {
    return z.imag();
}
template <typename T>
T conjugate(T const& x) {
    return x;
}
template <typename T>
complex<T> conjugate(complex<T> const& z) {
    return complex<T>(z.real(), -z.imag());
}
template <typename T>
auto power(T const& x) -> decltype(x * x) {
    return x * x;
}
template <typename T>
T power(complex<T> const& z) {
    return z.real() * z.real() + z.imag() * z.imag();
}

template <typename T, If<std::is_unsigned<T>::value> = 0>
T magnitude(T const& x) {
    return x;
}
template <typename T, If<!std::is_unsigned<T>::value> = 0>
auto magnitude(T const& x) -> decltype(std::abs(x)) {
    return std::abs(x);
}

template <typename T, If<std::is_integral<T>::value> = 0>
auto remainder(T const& a, T const& b) -> decltype(a % b) {
    return a % b;
}
template <typename T, If<!std::is_integral<T>::value> = 0>
T remainder(T const& a, T const& b) {
    return std::fmod(a, b);
}

inline bool complement(bool x) { return !x; }
template <typename T>
auto complement(T const& x) -> decltype(~x) {
    return ~x;
}

#define VSIP_IMPL_UNARY(Name, row, formula, ...)                                  \
    struct Name : __VA_ARGS__ {                                                   \
        template <typename A>                                                     \
        VSIP_IMPL_INLINE auto operator()(A const& a) const -> decltype(formula) { \
            return formula;                                                       \
        }                                                                         \
        static Value lower(Value const& a) { return apply_row(row, a); }          \
    }

#define VSIP_IMPL_BINARY(Name, row, formula, ...)                                             \
    struct Name : __VA_ARGS__ {                                                               \
        template <typename A, typename B>                                                     \
        VSIP_IMPL_INLINE auto operator()(A const& a, B const& b) const -> decltype(formula) { \
            return formula;                                                                   \
        }                                                                                     \
        static Value lower(Value const& a, Value const& b) { return apply_row(row, a, b); }   \
    }

// clang-format off
VSIP_IMPL_BINARY(Add, "add", a + b, Arithmetic<>);
VSIP_IMPL_BINARY(Sub, "sub", a - b, Arithmetic<>);
VSIP_IMPL_BINARY(Mul, "mul", op::times(a, b), Arithmetic<>);
VSIP_IMPL_BINARY(Div, "div", a / b, Arithmetic<6>);
VSIP_IMPL_BINARY(Fmod, "rem", op::remainder(a, b), Promoting<reals, slow>);
VSIP_IMPL_UNARY(Neg, "neg", -a, Promoting<numbers>);
VSIP_IMPL_UNARY(Square, "square", op::times(a, a), Promoting<numbers>);
VSIP_IMPL_UNARY(Recip, "recip", Real<A>(1) / a, Promoting<fields, 6>);
VSIP_IMPL_UNARY(Floor, "floor", std::floor(a), Promoting<floats, 4>);
VSIP_IMPL_UNARY(Ceil, "ceil", std::ceil(a), Promoting<floats, 4>);

VSIP_IMPL_BINARY(Bit_and, "and", a & b, Promoting<truths | integers>);
VSIP_IMPL_BINARY(Bit_or, "or", a | b, Promoting<truths | integers>);
VSIP_IMPL_BINARY(Bit_xor, "xor", a ^ b, Promoting<truths | integers>);
VSIP_IMPL_UNARY(Bit_not, "not", op::complement(a), Promoting<truths | integers>);
VSIP_IMPL_BINARY(And, "and", a && b, Logical);
VSIP_IMPL_BINARY(Or, "or", a || b, Logical);
VSIP_IMPL_BINARY(Xor, "xor", a != b, Logical);
VSIP_IMPL_UNARY(Not, "not", !a, Logical);

VSIP_IMPL_BINARY(Eq, "eq", a == b, Comparing<all_kinds>);
VSIP_IMPL_BINARY(Ne, "ne", a != b, Comparing<all_kinds>);
VSIP_IMPL_BINARY(Lt, "lt", a < b, Comparing<reals>);
VSIP_IMPL_BINARY(Le, "le", a <= b, Comparing<reals>);
VSIP_IMPL_BINARY(Gt, "gt", a > b, Comparing<reals>);
VSIP_IMPL_BINARY(Ge, "ge", a >= b, Comparing<reals>);

VSIP_IMPL_UNARY(Sqrt, "sqrt", std::sqrt(a), Promoting<fields, 6>);
VSIP_IMPL_UNARY(Rsqrt, "rsqrt", Real<A>(1) / std::sqrt(a), Promoting<floats, 12>);
VSIP_IMPL_UNARY(Exp, "exp", std::exp(a), Of_fields);
VSIP_IMPL_UNARY(Exp10, "exp10", std::pow(Real<A>(10), a), Of_floats);
VSIP_IMPL_UNARY(Log, "ln", std::log(a), Of_fields);
VSIP_IMPL_UNARY(Log10, "log10", std::log10(a), Of_fields);
VSIP_IMPL_BINARY(Pow, "pow", std::pow(a, b), Of_fields);
VSIP_IMPL_BINARY(Hypot, "hypot", std::hypot(a, b), Of_floats);
VSIP_IMPL_UNARY(Sin, "sin", std::sin(a), Of_fields);
VSIP_IMPL_UNARY(Cos, "cos", std::cos(a), Of_fields);
VSIP_IMPL_UNARY(Tan, "tan", std::tan(a), Of_fields);
VSIP_IMPL_UNARY(Sinh, "sinh", std::sinh(a), Of_fields);
VSIP_IMPL_UNARY(Cosh, "cosh", std::cosh(a), Of_fields);
VSIP_IMPL_UNARY(Tanh, "tanh", std::tanh(a), Of_fields);
VSIP_IMPL_UNARY(Asin, "asin", std::asin(a), Of_floats);
VSIP_IMPL_UNARY(Acos, "acos", std::acos(a), Of_floats);
VSIP_IMPL_UNARY(Atan, "atan", std::atan(a), Of_floats);
VSIP_IMPL_BINARY(Atan2, "atan2", std::atan2(a, b), Of_floats);

VSIP_IMPL_UNARY(Re, "re", op::real_part(a), To_real<fields>);
VSIP_IMPL_UNARY(Im, "im", op::imaginary_part(a), To_real<fields>);
VSIP_IMPL_UNARY(Conj, "conj", op::conjugate(a), Promoting<fields>);
VSIP_IMPL_UNARY(Mag, "abs", op::magnitude(a), To_real<numbers, 6>);
VSIP_IMPL_UNARY(Magsq, "norm_sqr", op::power(a), To_real<fields>);
VSIP_IMPL_UNARY(Arg, "arg", std::atan2(op::imaginary_part(a), op::real_part(a)), To_real<fields, slow>);
VSIP_IMPL_UNARY(Euler, "expj", complex<A>(std::cos(a), std::sin(a)), To_complex<slow>);
VSIP_IMPL_BINARY(Cmplx, "complex", complex<A>(a, b), To_complex<>);
VSIP_IMPL_BINARY(Polar, "polar", complex<A>(a * std::cos(b), a * std::sin(b)), To_complex<slow>);
// clang-format on

#undef VSIP_IMPL_UNARY
#undef VSIP_IMPL_BINARY

// `a > b ? a : b` and its mirror, as C VSIPL has them.
template <typename Beats>
struct Extreme : Promoting<reals> {
    template <typename T>
    VSIP_IMPL_INLINE T operator()(T const& a, T const& b) const {
        return Beats()(a, b) ? a : b;
    }
    static Value lower(Value const& a, Value const& b) { return apply_row("select", Beats::lower(a, b), a, b); }
};

using Max = Extreme<Gt>;
using Min = Extreme<Lt>;

struct Select : Promoting<all_kinds> {
    template <typename Mask, typename... T>
    struct Common : Promoted<T...> {};
    template <typename Common, typename Given, std::size_t Position>
    using Input = Either<Position == 0, bool, Common>;

    template <typename T>
    VSIP_IMPL_INLINE T operator()(bool mask, T const& a, T const& b) const {
        return mask ? a : b;
    }
    static Value lower(Value const& mask, Value const& a, Value const& b) { return apply_row("select", mask, a, b); }
};

template <typename To>
struct Convert : Promoting<all_kinds> {
    template <typename... T>
    struct Common {
        using type = To;
    };

    VSIP_IMPL_INLINE To operator()(To const& x) const { return x; }
    static Value lower(Value x) { return x; }
};

// A function of the program's, which runs on the host.
template <typename Output, typename Function>
class User : public Promoting<0, slow> {
  public:
    template <typename... T>
    struct Common {
        using type = Output;
    };
    template <typename Common, typename Given, std::size_t Position>
    using Input = Given;

    explicit User(Function function) : function_(std::move(function)) {}

    template <typename... T>
    Output operator()(T... x) const {
        return impl::convert<Output>(function_(x...));
    }

  private:
    // Its call need not be const.
    mutable Function function_;
};

}  // namespace op
}  // namespace impl
}  // namespace vsip
