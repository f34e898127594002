//! Comparisons, and operations on bits and truth values.

use crate::prelude::*;

/// `a == b`, `a != b`, `a < b`, `a <= b`, `a > b` and `a >= b`.
#[elementwise("{v,m}l{eq,ne,lt,le,gt,ge}_{f,d,i}", "{v}l{eq,ne,lt,le,gt,ge}_{li,si,uc}")]
fn compare(a: Array<T, D>, b: Array<T, D>) -> Array<bool, D> {
    [Array::eq, Array::ne, Array::lt, Array::le, Array::gt, Array::ge][CHOICE](&a, b)
}

/// `alpha == b`, `alpha != b`, `alpha < b`, `alpha <= b`, `alpha > b` and `alpha >= b`.
#[elementwise("s{v,m}l{eq,ne,lt,le,gt,ge}_{f,d,i}")]
fn compare_scalar(alpha: T, b: Array<T, D>) -> Array<bool, D> {
    // The operands change sides.
    [Array::eq, Array::ne, Array::gt, Array::ge, Array::lt, Array::le][CHOICE](&b, alpha)
}

/// `a == b` and `a != b`.
#[elementwise("{c}{v,m}l{eq,ne}_{f,d,i}")]
fn compare_complex(a: View<T, D>, b: View<T, D>, result: View<bool, D>) -> Result<()> {
    result.write([Array::eq, Array::ne][CHOICE](&a.read()?, b.read()?))
}

/// `alpha == b` and `alpha != b`.
#[elementwise("{c}s{v,m}l{eq,ne}_{f,d,i}")]
fn compare_complex_scalar(alpha: T, b: View<T, D>, result: View<bool, D>) -> Result<()> {
    result.write([Array::eq, Array::ne][CHOICE](&b.read()?, alpha.to_element()))
}

/// `a & b`.
#[elementwise("{v,m}and_{i,li,si,uc,bl}")]
fn and(a: Array<T, D>, b: Array<T, D>) -> Array<T, D> {
    a & b
}

/// `a | b`.
#[elementwise("{v,m}or_{i,li,si,uc,bl}")]
fn or(a: Array<T, D>, b: Array<T, D>) -> Array<T, D> {
    a | b
}

/// `a ^ b`.
#[elementwise("{v,m}xor_{i,li,si,uc,bl}")]
fn xor(a: Array<T, D>, b: Array<T, D>) -> Array<T, D> {
    a ^ b
}

/// `~a`, or `!a` for truth values.
#[elementwise("{v,m}not_{i,li,si,uc,bl}")]
fn not(a: Array<T, D>) -> Array<T, D> {
    !a
}

/// Whether all the elements are true, or any.
#[family("{v,m}{all,any}true_{bl}")]
#[at_once(at_once::terms((a,), |(a,)| a, |all| [!all.contains(&false), all.contains(&true)][CHOICE]))]
fn is_true(a: Array<T, D>) -> Result<bool> {
    [Array::all, Array::any][CHOICE](&a).get()
}
