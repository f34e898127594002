//! The table of elementwise operations.

/// Hands every elementwise operation to the macro `$callback`, after `$prefix` if there is one. Methods, both backends, the
/// conformance suite and `docs/operations.md` are all made from these rows.
///
/// A row reads `Variant name(operands) -> result, cost N, [api], [derivative] { arms }`.
///
/// - **Types** are `T`, `Real` (the type of `T`'s parts), `Pair` (the complex type over `T`) and `bool`.
/// - **Cost** is in additions, for weighing recomputing against storing.
/// - **Api** is the trait that `T` needs for the method, with the name of the `try_` form if there are
///   shapes to check; or empty, where an operator or a hand-written method stands for the row.
/// - The **derivative** has an expression for each operand, in which the result is `r`. It is one of
///   - `[adjoints(g, r): ..]`: the operand's gradient, where `g` is the result's;
///   - `[slopes(r): ..]`: the partial derivative, for one that may be infinite. The gradient is `g` times its
///     conjugate, and 0 where `g` is;
///   - `[]`: the result changes only in steps, so no gradient passes.
/// - An **arm** reads `class: body, bound, reference;` for a class of [`match_class`](crate::match_class).
///   `f16` takes the `float` arm through `f32` and rounds.
/// - A **body** is one of
///   - `[each(rust), cuda]`: an expression for one element, which the CPU backend compiles into a SIMD loop;
///   - `[partial(quick, slow), cuda]`: the same for floats, where `quick` gives NaN for the arguments that it does
///     not cover, and `slow` then computes those elements;
///   - `[formula(expression)]`: other rows, combined as [`Term`](crate::op::Term)s, for both backends.
///
///   In the CUDA text `T` is the type and `U` an unsigned integer as wide, but of at least 32 bits.
///   It is compiled without contraction, so `*` and `+` round separately.
/// - The **bound** is `exact()`, `ulps(n)`, or `ulps(n, scale)`: see [`Bound`](crate::op::Bound).
/// - The **reference** is for tests alone. Under an inexact bound, which only `float` and `complex` arms have, its
///   operands are widened to `f64`.
///
/// A row's doc is one line, and a method has at most three operands, all of `T`. CUDA text that costs over 10 may be
/// called rather than inlined.
#[macro_export]
macro_rules! op_table {
    ($($callback:ident)::+ $(, $prefix:tt)?) => { $($callback)::+! {
        $($prefix)?

        // Arithmetic.

        /// Sum. Integers wrap.
        Add add(x: T, y: T) -> T, cost 1, [], [adjoints(g, _r): g, g] {
            int: [each(x.wrapping_add(y)), "T(U(x) + U(y))"], exact(), (x as i128 + y as i128) as T;
            float: [each(x + y), "x + y"], exact(), x + y;
            complex: [each(x + y), "T{x.re + y.re, x.im + y.im}"], exact(), x + y;
        }
        /// Difference. Integers wrap.
        Sub sub(x: T, y: T) -> T, cost 1, [], [adjoints(g, _r): g, -g] {
            int: [each(x.wrapping_sub(y)), "T(U(x) - U(y))"], exact(), (x as i128 - y as i128) as T;
            float: [each(x - y), "x - y"], exact(), x - y;
            complex: [each(x - y), "T{x.re - y.re, x.im - y.im}"], exact(), x - y;
        }
        /// Product. Integers wrap.
        Mul mul(x: T, y: T) -> T, cost 1, [], [adjoints(g, _r): g * y.conj(), g * x.conj()] {
            int: [each(x.wrapping_mul(y)), "T(U(x) * U(y))"], exact(), (x as i128).wrapping_mul(y as i128) as T;
            float: [each(x * y), "x * y"], exact(), x * y;
            complex: [each(x * y), "T{x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re}"], exact(), x * y;
        }
        /// Quotient. Integers round towards zero and wrap, and `x / 0` is 0.
        Div div(x: T, y: T) -> T, cost 6, [], [slopes(r): y.recip(), -r / y] {
            signed: [each(if y == 0 { 0 } else { x.wrapping_div(y) }), "y == 0 ? T(0) : y == -1 ? T(U(0) - U(x)) : T(x / y)"],
                exact(), (x as i128).checked_div(y as i128).unwrap_or(0) as T;
            unsigned: [each(x.checked_div(y).unwrap_or(0)), "y == 0 ? T(0) : T(x / y)"],
                exact(), (x as i128).checked_div(y as i128).unwrap_or(0) as T;
            float: [each(x / y), "x / y"], exact(), x / y;
            complex: [formula(complex::divide(x, y))], ulps(8), x / y;
        }
        /// Remainder, with the sign of `x`. For integers `x % 0` is 0.
        Rem rem(x: T, y: T) -> T, cost 10, [], [adjoints(g, r): g, g * ((r - x) / y).round()] {
            signed: [each(x.checked_rem(y).unwrap_or(0)), "y == 0 || y == -1 ? T(0) : T(x % y)"],
                exact(), (x as i128).checked_rem(y as i128).unwrap_or(0) as T;
            unsigned: [each(x.checked_rem(y).unwrap_or(0)), "y == 0 ? T(0) : T(x % y)"],
                exact(), (x as i128).checked_rem(y as i128).unwrap_or(0) as T;
            float: [each(x % y), "fmod(x, y)"], exact(), x % y;
        }
        /// Remainder that is never negative, as for an index that wraps round. For integers it is 0 if `y` is.
        RemEuclid rem_euclid(x: T, y: T) -> T, cost 12, [Real, try_rem_euclid],
            [adjoints(g, r): g, g * ((r - x) / y).round()] {
            signed: [formula((x % y).lt(x.constant(0.0)).select(x % y + y.abs(), x % y))], exact(),
                (x as i128).checked_rem_euclid(y as i128).unwrap_or(0) as T;
            unsigned: [formula(x % y)], exact(), x.checked_rem_euclid(y).unwrap_or(0);
            float: [formula((x % y).lt(x.constant(0.0)).select(x % y + y.abs(), x % y))], exact(), x.rem_euclid(y);
        }
        /// Negation. Integers wrap.
        Neg neg(x: T) -> T, cost 1, [], [adjoints(g, _r): -g] {
            int: [each(x.wrapping_neg()), "T(U(0) - U(x))"], exact(), -(x as i128) as T;
            float: [each(-x), "-x"], exact(), -x;
            complex: [each(-x), "T{-x.re, -x.im}"], exact(), -x;
        }
        /// Complex plus real.
        AddReal add_real(x: T, y: Real) -> T, cost 1, [], [adjoints(g, _r): g, g] {
            complex: [each(x + y), "T{x.re + y, x.im}"], exact(), x + y;
        }
        /// Complex minus real.
        SubReal sub_real(x: T, y: Real) -> T, cost 1, [], [adjoints(g, _r): g, -g] {
            complex: [each(x - y), "T{x.re - y, x.im}"], exact(), x - y;
        }
        /// Real minus complex.
        RealSub real_sub(x: Real, y: T) -> T, cost 1, [], [adjoints(g, _r): g, -g] {
            complex: [each(x - y), "T{x - y.re, 0 - y.im}"], exact(), x - y;
        }
        /// Complex times real.
        MulReal mul_real(x: T, y: Real) -> T, cost 1, [], [adjoints(g, _r): g * y, g * x.conj()] {
            complex: [each(x * y), "T{x.re * y, x.im * y}"], exact(), x * y;
        }
        /// Complex over real.
        DivReal div_real(x: T, y: Real) -> T, cost 6, [], [slopes(r): y.recip(), -r / y] {
            complex: [each(x / y), "T{x.re / y, x.im / y}"], exact(), x / y;
        }
        /// `x * y + z`. Real floats round once; integers and complex numbers do as the operators do.
        MulAdd mul_add(x: T, y: T, z: T) -> T, cost 1, [Number, try_mul_add],
            [adjoints(g, _r): g * y.conj(), g * x.conj(), g] {
            int: [formula(x * y + z)], exact(), x.wrapping_mul(y).wrapping_add(z);
            float: [each(x.mul_add(y, z)), "fma(x, y, z)"], exact(), x.mul_add(y, z);
            complex: [formula(x * y + z)], exact(), x * y + z;
        }
        /// `x * x`.
        Square square(x: T) -> T, cost 1, [Number], [adjoints(g, _r): g * x.conj() * 2.0] {
            int: [formula(x * x)], exact(), x.wrapping_pow(2);
            float: [formula(x * x)], exact(), x * x;
            complex: [formula(x * x)], exact(), x * x;
        }
        /// `1 / x`.
        Recip recip(x: T) -> T, cost 6, [Field], [slopes(r): -r.square()] {
            float: [formula(x.constant(1.0) / x)], exact(), x.recip();
            complex: [formula(x.constant(1.0) / x)], ulps(8), x.inv();
        }
        /// Sum that stops at the ends of the type's range.
        SaturatingAdd saturating_add(x: T, y: T) -> T, cost 2, [Integer, try_saturating_add], [] {
            int: [each(x.saturating_add(y)), "saturating_add(x, y)"], exact(),
                (x as i128 + y as i128).clamp(T::MIN as i128, T::MAX as i128) as T;
        }
        /// Difference that stops at the ends of the type's range.
        SaturatingSub saturating_sub(x: T, y: T) -> T, cost 2, [Integer, try_saturating_sub], [] {
            int: [each(x.saturating_sub(y)), "saturating_sub(x, y)"], exact(),
                (x as i128 - y as i128).clamp(T::MIN as i128, T::MAX as i128) as T;
        }
        /// Product that stops at the ends of the type's range.
        SaturatingMul saturating_mul(x: T, y: T) -> T, cost 4, [Integer, try_saturating_mul], [] {
            int: [each(x.saturating_mul(y)), "saturating_mul(x, y)"], exact(),
                (x as i128).saturating_mul(y as i128).clamp(T::MIN as i128, T::MAX as i128) as T;
        }

        // Bits.

        /// Bitwise or logical and.
        And and(x: T, y: T) -> T, cost 1, [], [] {
            bool: [each(x & y), "x && y"], exact(), x && y;
            int: [each(x & y), "T(x & y)"], exact(), x & y;
        }
        /// Bitwise or logical or.
        Or or(x: T, y: T) -> T, cost 1, [], [] {
            bool: [each(x | y), "x || y"], exact(), x || y;
            int: [each(x | y), "T(x | y)"], exact(), x | y;
        }
        /// Bitwise or logical exclusive or.
        Xor xor(x: T, y: T) -> T, cost 1, [], [] {
            bool: [each(x ^ y), "x != y"], exact(), x != y;
            int: [each(x ^ y), "T(x ^ y)"], exact(), x ^ y;
        }
        /// Bitwise or logical not.
        Not not(x: T) -> T, cost 1, [], [] {
            bool: [each(!x), "!x"], exact(), !x;
            int: [each(!x), "T(~x)"], exact(), !x;
        }
        /// Shift left. A count that is negative, or the type's width or more, shifts everything out.
        Shl shl(x: T, y: T) -> T, cost 1, [], [] {
            int: [each(if y & !(T::BITS as T - 1) == 0 { x.wrapping_shl(y as u32) } else { 0 }),
                "U(y) < 8 * sizeof(T) ? T(U(x) << y) : T(0)"], exact(), ((x as i128) << (y as u64).min(64)) as T;
        }
        /// Shift right, keeping the sign. A count that is negative, or the type's width or more, shifts everything out.
        Shr shr(x: T, y: T) -> T, cost 1, [], [] {
            int: [each(if y & !(T::BITS as T - 1) == 0 { x.wrapping_shr(y as u32) } else { x >> (T::BITS - 1) >> 1 }),
                "U(y) < 8 * sizeof(T) ? T(x >> y) : T(x >> (8 * sizeof(T) - 1) >> 1)"], exact(),
                ((x as i128) >> (y as u64).min(64)) as T;
        }
        /// The number of bits that are set.
        CountOnes count_ones(x: T) -> T, cost 2, [Integer], [] {
            int: [each(x.count_ones() as T),
                "T(sizeof(T) == 8 ? __popcll(U(x)) : __popc(u32(x) & u32(~0ull >> (64 - 8 * sizeof(T)))))"], exact(),
                (0..T::BITS).map(|bit| x >> bit & 1).sum::<T>();
        }
        /// The first two words of Philox4x32-10, from which `Random` makes its values.
        Philox philox(counter: T, key: T) -> T, cost 40, [], [] {
            u64: [each(math::philox(counter, key)), "philox(counter, key)"], exact(), reference::philox(counter, key);
        }

        // Comparisons and choices.

        /// `x == y`, element by element.
        Eq eq(x: T, y: T) -> bool, cost 1, [Element, try_eq], [] {
            ordered: [each(x == y), "x == y"], exact(), x == y;
            complex: [each((x.re == y.re) & (x.im == y.im)), "x.re == y.re && x.im == y.im"], exact(), x == y;
        }
        /// `x != y`, element by element.
        Ne ne(x: T, y: T) -> bool, cost 1, [Element, try_ne], [] {
            ordered: [each(x != y), "x != y"], exact(), x != y;
            complex: [formula(x.eq(y).not())], exact(), x != y;
        }
        /// `x < y`, element by element.
        Lt lt(x: T, y: T) -> bool, cost 1, [Real, try_lt], [] {
            real: [each(x < y), "x < y"], exact(), x < y;
        }
        /// `x <= y`, element by element.
        Le le(x: T, y: T) -> bool, cost 1, [Real, try_le], [] {
            real: [each(x <= y), "x <= y"], exact(), x <= y;
        }
        /// `x > y`, element by element.
        Gt gt(x: T, y: T) -> bool, cost 1, [Real, try_gt], [] {
            real: [formula(y.lt(x))], exact(), x > y;
        }
        /// `x >= y`, element by element.
        Ge ge(x: T, y: T) -> bool, cost 1, [Real, try_ge], [] {
            real: [formula(y.le(x))], exact(), x >= y;
        }
        /// `x` where `mask` is true and `y` elsewhere. Both are computed.
        Select select(mask: bool, x: T, y: T) -> T, cost 1, [],
            [adjoints(g, _r): g.constant(0.0), g.only(mask), g.only(mask.not())] {
            native: [each(if mask { x } else { y }), "mask ? x : y"], exact(), [y, x][usize::from(mask)];
        }
        /// The lesser of `x` and `y`. NaN if either is, and -0 is less than +0.
        Minimum minimum(x: T, y: T) -> T, cost 1, [Real, try_minimum], [adjoints(g, _r): g.only(x.le(y)), g.only(y.lt(x))] {
            int: [each(x.min(y)), "x < y ? x : y"], exact(), if x < y { x } else { y };
            float: [each(math::minimum(x, y)), "float_minimum(x, y)"], exact(),
                if x.is_nan() || y.is_nan() { T::NAN } else { std::cmp::min_by(x, y, T::total_cmp) };
        }
        /// The greater of `x` and `y`. NaN if either is, and +0 is greater than -0.
        Maximum maximum(x: T, y: T) -> T, cost 1, [Real, try_maximum], [adjoints(g, _r): g.only(y.le(x)), g.only(x.lt(y))] {
            int: [each(x.max(y)), "x > y ? x : y"], exact(), if x > y { x } else { y };
            float: [each(math::maximum(x, y)), "float_maximum(x, y)"], exact(),
                if x.is_nan() || y.is_nan() { T::NAN } else { std::cmp::max_by(x, y, T::total_cmp) };
        }
        /// `low` where `x` is below it, then `high` where that is above it. A NaN in `x` stays.
        Clamp clamp(x: T, low: T, high: T) -> T, cost 2, [Real, try_clamp],
            [adjoints(g, r): g.only(r.eq(x)), g.only(r.ne(x).and(r.eq(low))), g.only(r.ne(x).and(r.ne(low)))] {
            real: [each({ let x = if x < low { low } else { x }; if x > high { high } else { x } }),
                "(x < low ? low : x) > high ? high : x < low ? low : x"], exact(),
                [x, low, high][if x < low { 1 + usize::from(low > high) } else { 2 * usize::from(x > high) }];
        }
        /// 0 where `x` is negative, and otherwise `x`. A NaN stays.
        Relu relu(x: T) -> T, cost 1, [Float], [adjoints(g, r): g.only(r.gt(r.constant(0.0)))] {
            float: [each(if x < 0.0 { 0.0 } else { x }), "x < 0 ? 0 : x"], exact(),
                [x, 0.0][usize::from(x.is_sign_negative() && x.abs() > 0.0)];
        }
        /// Whether `x` is NaN.
        IsNan is_nan(x: T) -> bool, cost 1, [Field], [] {
            float: [formula(x.ne(x))], exact(), x.is_nan();
            complex: [formula(x.ne(x))], exact(), x.is_nan();
        }
        /// Whether `x` is neither infinite nor NaN.
        IsFinite is_finite(x: T) -> bool, cost 2, [Field], [] {
            float: [formula(x.abs().lt(x.constant(f64::INFINITY)))], exact(), x.is_finite();
            complex: [formula(x.re().is_finite().and(x.im().is_finite()))], exact(), x.is_finite();
        }

        // Signs and rounding.

        /// Absolute value, or magnitude. The least signed integer wraps to itself.
        Abs abs(x: T) -> Real, cost 1, [Number], [adjoints(g, _r): g * x.direction()] {
            signed: [each(x.wrapping_abs()), "x < 0 ? T(U(0) - U(x)) : x"], exact(), (x as i128).abs() as T;
            unsigned: [formula(x)], exact(), x;
            float: [each(x.abs()), "fabs(x)"], exact(), x.abs();
            complex: [formula(x.norm())], ulps(4), x.norm();
        }
        /// `|x - y|`, which for unsigned integers cannot wrap. A signed result too great for its type wraps.
        AbsDiff abs_diff(x: T, y: T) -> T, cost 2, [Real, try_abs_diff],
            [adjoints(g, _r): g * (x - y).sign(), g * (y - x).sign()] {
            int: [each(x.abs_diff(y) as T), "x < y ? T(U(y) - U(x)) : T(U(x) - U(y))"], exact(), (x as i128 - y as i128).abs() as T;
            float: [formula((x - y).abs())], exact(), (x - y).abs();
        }
        /// -1, 0 or 1, as `x` is negative, zero or positive. A zero or NaN stays as it is.
        Sign sign(x: T) -> T, cost 2, [Real], [] {
            int: [formula(x.clamp(x.constant(-1.0), x.constant(1.0)))], exact(), (x as i128).signum() as T;
            float: [formula(x.gt(x.constant(0.0)).select(x.constant(1.0), x.lt(x.constant(0.0)).select(x.constant(-1.0), x)))],
                exact(), if x == 0.0 { x } else { x.signum() };
        }
        /// Rounds down.
        Floor floor(x: T) -> T, cost 1, [Float], [] {
            float: [each(x.floor()), "floor(x)"], exact(), x.floor();
        }
        /// Rounds up.
        Ceil ceil(x: T) -> T, cost 1, [Float], [] {
            float: [each(x.ceil()), "ceil(x)"], exact(), x.ceil();
        }
        /// Rounds towards zero.
        Trunc trunc(x: T) -> T, cost 1, [Float], [] {
            float: [each(x.trunc()), "trunc(x)"], exact(), x.trunc();
        }
        /// Rounds to the nearest integer, and halves away from zero.
        Round round(x: T) -> T, cost 2, [Float], [] {
            float: [each(x.round()), "round(x)"], exact(), x.round();
        }
        /// Rounds to the nearest integer, and halves to the even one.
        RoundTiesEven round_ties_even(x: T) -> T, cost 1, [Float], [] {
            float: [each(x.round_ties_even()), "rint(x)"], exact(), x.round_ties_even();
        }

        // Roots, exponentials and logarithms.

        /// Square root; for complex numbers, the one with a real part that is not negative.
        Sqrt sqrt(x: T) -> T, cost 6, [Field], [slopes(r): r.recip() * 0.5] {
            float: [each(x.sqrt()), "sqrt(x)"], exact(), x.sqrt();
            complex: [formula(complex::sqrt(x))], ulps(8), Complex::from_polar(x.norm().sqrt(), x.arg() / 2.0);
        }
        /// `1 / sqrt(x)`.
        Rsqrt rsqrt(x: T) -> T, cost 12, [Float], [slopes(r): r / x * -0.5] {
            float: [formula(x.sqrt().recip())], exact(), 1.0 / x.sqrt();
        }
        /// `sqrt(x * x + y * y)`, without overflow on the way.
        Hypot hypot(x: T, y: T) -> T, cost 15, [Float, try_hypot], [adjoints(g, r): g * x.over(r), g * y.over(r)] {
            float: [partial(math::hypot(x, y), Libm::<T>::hypot(x, y)), "magnitude(x, y)"], ulps(4), x.hypot(y);
        }
        /// `e` to the power `x`.
        Exp exp(x: T) -> T, cost 12, [Field], [slopes(r): r] {
            float: [partial(math::exp(x), Libm::<T>::exp(x)), "exp(x)"], ulps(4), x.exp();
            complex: [formula(x.re().exp().polar(x.im()))], ulps(12), x.exp();
        }
        /// 2 to the power `x`.
        Exp2 exp2(x: T) -> T, cost 12, [Float], [slopes(r): r * LN_2] {
            float: [partial(math::exp2(x), Libm::<T>::exp2(x)), "exp2(x)"], ulps(4), x.exp2();
        }
        /// 10 to the power `x`.
        Exp10 exp10(x: T) -> T, cost 12, [Float], [slopes(r): r * LN_10] {
            float: [partial(math::exp10(x), Libm::<T>::exp10(x)), "exp10(x)"], ulps(4), 10_f64.powf(x);
        }
        /// `exp(x) - 1`, accurate near 0.
        ExpM1 exp_m1(x: T) -> T, cost 16, [Float], [slopes(_r): x.exp()] {
            float: [partial(math::exp_m1(x), Libm::<T>::expm1(x)), "expm1(x)"], ulps(4), x.exp_m1();
        }
        /// Natural logarithm; for complex numbers, with an imaginary part from -π to π.
        Ln ln(x: T) -> T, cost 16, [Field], [slopes(_r): x.recip()] {
            float: [partial(math::ln(x), Libm::<T>::log(x)), "log(x)"], ulps(4), x.ln();
            complex: [formula(x.norm().ln().complex(x.arg()))], ulps(8, 1.0 + x.ln().norm()), x.ln();
        }
        /// Logarithm to base 2.
        Log2 log2(x: T) -> T, cost 16, [Float], [slopes(_r): (x * LN_2).recip()] {
            float: [partial(math::log2(x), Libm::<T>::log2(x)), "log2(x)"], ulps(4), x.log2();
        }
        /// Logarithm to base 10.
        Log10 log10(x: T) -> T, cost 16, [Field], [slopes(_r): (x * LN_10).recip()] {
            float: [partial(math::log10(x), Libm::<T>::log10(x)), "log10(x)"], ulps(4), x.log10();
            complex: [formula(x.ln().mul_real(x.re().constant(std::f64::consts::LOG10_E)))],
                ulps(8, 1.0 + x.log10().norm()), x.log10();
        }
        /// `ln(1 + x)`, accurate near 0.
        Ln1p ln_1p(x: T) -> T, cost 20, [Float], [slopes(_r): (x + 1.0).recip()] {
            float: [partial(math::ln_1p(x), Libm::<T>::log1p(x)), "log1p(x)"], ulps(4), x.ln_1p();
        }
        /// `x` to the power `y`.
        Pow pow(x: T, y: T) -> T, cost 50, [Field, try_pow],
            [slopes(r): (y * x.pow(y - 1.0)).unless_zero(y), (r * x.ln()).unless_zero(x)] {
            float: [partial(math::pow(x, y), Libm::<T>::pow(x, y)), "pow(x, y)"], ulps(4), x.powf(y);
            complex: [formula(complex::pow(x, y))],
                ulps(16, x.powc(y).norm() * (1.0 + y.norm() * (1.0 + x.ln().norm()))), reference::complex_pow(x, y);
        }

        // Trigonometric and hyperbolic functions.

        /// Sine, of radians.
        Sin sin(x: T) -> T, cost 16, [Field], [adjoints(g, _r): g * x.cos().conj()] {
            float: [partial(math::sin(x), Libm::<T>::sin(x)), "sine(x)"], ulps(4), x.sin();
            complex: [formula((x.re().sin() * x.im().cosh()).complex(x.re().cos() * x.im().sinh()))], ulps(12), x.sin();
        }
        /// Cosine, of radians.
        Cos cos(x: T) -> T, cost 16, [Field], [adjoints(g, _r): -g * x.sin().conj()] {
            float: [partial(math::cos(x), Libm::<T>::cos(x)), "cosine(x)"], ulps(4), x.cos();
            complex: [formula((x.re().cos() * x.im().cosh()).complex(-(x.re().sin() * x.im().sinh())))], ulps(12), x.cos();
        }
        /// Tangent, of radians.
        Tan tan(x: T) -> T, cost 24, [Field], [slopes(r): r.square() + 1.0] {
            float: [partial(math::tan(x), Libm::<T>::tan(x)), "tan(x)"], ulps(4), x.tan();
            complex: [formula(complex::swap(complex::swap(x).tanh()))], ulps(24), reference::complex_tan(x);
        }
        /// Inverse sine.
        Asin asin(x: T) -> T, cost 24, [Float], [slopes(_r): ((x + 1.0) * (-x + 1.0)).rsqrt()] {
            float: [partial(math::asin(x), Libm::<T>::asin(x)), "asin(x)"], ulps(4), x.asin();
        }
        /// Inverse cosine.
        Acos acos(x: T) -> T, cost 24, [Float], [slopes(_r): -((x + 1.0) * (-x + 1.0)).rsqrt()] {
            float: [partial(math::acos(x), Libm::<T>::acos(x)), "acos(x)"], ulps(4), x.acos();
        }
        /// Inverse tangent.
        Atan atan(x: T) -> T, cost 24, [Float], [adjoints(g, _r): g / (x.square() + 1.0)] {
            float: [partial(math::atan(x), Libm::<T>::atan(x)), "atan(x)"], ulps(4), x.atan();
        }
        /// The angle of the point `(x, y)`, from -π to π. The receiver is `y`.
        Atan2 atan2(y: T, x: T) -> T, cost 30, [Float, try_atan2],
            [adjoints(g, _r): g * x.over(x.hypot(y)).over(x.hypot(y)), -g * y.over(x.hypot(y)).over(x.hypot(y))] {
            float: [partial(math::atan2(y, x), Libm::<T>::atan2(y, x)), "atan2(y, x)"], ulps(4), y.atan2(x);
        }
        /// Hyperbolic sine.
        Sinh sinh(x: T) -> T, cost 24, [Field], [slopes(_r): x.cosh()] {
            float: [partial(math::sinh(x), Libm::<T>::sinh(x)), "sinh(x)"], ulps(4), x.sinh();
            complex: [formula(complex::swap(complex::swap(x).sin()))], ulps(12), x.sinh();
        }
        /// Hyperbolic cosine.
        Cosh cosh(x: T) -> T, cost 24, [Field], [slopes(_r): x.sinh()] {
            float: [partial(math::cosh(x), Libm::<T>::cosh(x)), "cosh(x)"], ulps(4), x.cosh();
            complex: [formula(complex::swap(x).cos().conj())], ulps(12), x.cosh();
        }
        /// Hyperbolic tangent.
        Tanh tanh(x: T) -> T, cost 24, [Field], [adjoints(g, r): g * (-r.square() + 1.0).conj()] {
            float: [partial(math::tanh(x), Libm::<T>::tanh(x)), "tanh(x)"], ulps(4), x.tanh();
            complex: [formula(complex::tanh(x))], ulps(24), reference::complex_tanh(x);
        }
        /// Inverse hyperbolic sine.
        Asinh asinh(x: T) -> T, cost 30, [Float], [adjoints(g, _r): g / x.hypot(x.constant(1.0))] {
            float: [partial(math::asinh(x), Libm::<T>::asinh(x)), "asinh(x)"], ulps(4), reference::asinh(x);
        }
        /// Inverse hyperbolic cosine.
        Acosh acosh(x: T) -> T, cost 30, [Float], [slopes(_r): (x - 1.0).rsqrt() * (x + 1.0).rsqrt()] {
            float: [partial(math::acosh(x), math::acosh_slowly(x.into()) as T), "acosh(x)"], ulps(4), reference::acosh(x);
        }
        /// Inverse hyperbolic tangent.
        Atanh atanh(x: T) -> T, cost 30, [Float], [slopes(_r): ((x + 1.0) * (-x + 1.0)).recip()] {
            float: [partial(math::atanh(x), Libm::<T>::atanh(x)), "atanh(x)"], ulps(4), reference::atanh(x);
        }

        // Special functions.

        /// The error function.
        Erf erf(x: T) -> T, cost 30, [Float], [adjoints(g, _r): g * (-x.square()).exp() * FRAC_2_SQRT_PI] {
            float: [partial(math::erf(x), Libm::<T>::erf(x)), "erf(x)"], ulps(4), reference::erf(x);
        }
        /// `sin(πx) / (πx)`, which is 1 at 0 and exactly 0 at the other integers.
        Sinc sinc(x: T) -> T, cost 32, [Float], [adjoints(g, r): g * x.slope_of_sinc(r)] {
            float: [formula({
                // The nearest integer is taken off before the product with π, so that the zeros are exact.
                let (whole, pi) = (x.round_ties_even(), x.constant(std::f64::consts::PI));
                let (half, rest) = (whole * x.constant(0.5), x - whole);
                let sine = (half.eq(half.floor()).select(rest, -rest) * pi).sin();
                x.abs().lt(x.constant(1e-9)).select(x.constant(1.0), sine * x.constant(std::f64::consts::FRAC_1_PI) / x)
            })], ulps(8), reference::sinc(x);
        }

        // Complex numbers. Real ones count as having no imaginary part, so generic code takes both.

        /// The complex number with real part `re` and imaginary part `im`.
        MakeComplex complex(re: T, im: T) -> Pair, cost 1, [ComplexPart, try_complex], [adjoints(g, _r): g.re(), g.im()] {
            float: [each(Complex::new(re, im)), "Complex<T>{re, im}"], exact(), Complex { re, im };
        }
        /// The complex number with magnitude `r` and angle `theta`.
        Polar polar(r: T, theta: T) -> Pair, cost 34, [ComplexPart, try_polar],
            [adjoints(g, z): g * (-theta).expj(), (g * z.conj()).im()] {
            float: [formula((r * theta.cos()).complex(r * theta.sin()))], ulps(8), Complex::from_polar(r, theta);
        }
        /// `exp(jx)`: the point at angle `x` on the unit circle.
        Expj expj(x: T) -> Pair, cost 22, [ComplexPart], [adjoints(g, r): (g * r.conj()).im()] {
            float: [partial(math::expj(x), Complex::new(Libm::<T>::cos(x), Libm::<T>::sin(x))), "cosine_and_sine(x)"],
                ulps(4), Complex::cis(x);
        }
        /// Real part.
        Re re(x: T) -> Real, cost 0, [Field], [adjoints(g, _r): g] {
            float: [formula(x)], exact(), x;
            complex: [each(x.re), "x.re"], exact(), x.re;
        }
        /// Imaginary part.
        Im im(x: T) -> Real, cost 0, [Field], [adjoints(g, _r): g.times_j()] {
            float: [formula(x.constant(0.0))], exact(), Complex::from(x).im;
            complex: [each(x.im), "x.im"], exact(), x.im;
        }
        /// Complex conjugate.
        Conj conj(x: T) -> T, cost 1, [Field], [adjoints(g, _r): g.conj()] {
            float: [formula(x)], exact(), x;
            complex: [each(x.conj()), "T{x.re, -x.im}"], exact(), x.conj();
        }
        /// Magnitude.
        Norm norm(x: T) -> Real, cost 15, [Field], [adjoints(g, _r): g * x.direction()] {
            float: [formula(x.abs())], exact(), x.abs();
            complex: [formula(x.re().hypot(x.im()))], ulps(4), x.norm();
        }
        /// Squared magnitude: the power of a sample.
        NormSqr norm_sqr(x: T) -> Real, cost 2, [Field], [adjoints(g, _r): g * 2.0 * x] {
            float: [formula(x * x)], exact(), x * x;
            complex: [each(x.norm_sqr()), "x.re * x.re + x.im * x.im"], exact(), x.re * x.re + x.im * x.im;
        }
        /// Angle, from -π to π.
        Arg arg(x: T) -> Real, cost 30, [Field], [adjoints(g, _r): g * x.direction().over(x.abs()).times_j()] {
            float: [formula(x.im().atan2(x))], ulps(4), Complex::from(x).arg();
            complex: [formula(x.im().atan2(x.re()))], ulps(4), x.arg();
        }
    }};
}
