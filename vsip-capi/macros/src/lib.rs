//! Turns one Rust declaration into a family of C VSIPL functions or types, and into their lines of the
//! header. The expansions name items of `vsip-capi`, and work only there.
//!
//! # Patterns
//!
//! Each attribute takes the C names without `vsip_`, with braces as a shell has them:
//! `"{,c}{v,m}add_{f,d}"` is eight names. The choices define names for the item to use:
//!
//! | Group | Defines |
//! |---|---|
//! | `{v,m,t}`, or some of them | the rank `D` |
//! | the first `_{f,d,i,li,si,uc,bl,vi,mi,ti}` | the type `F`, and `T`, which is `Complex<F>` if `c` was chosen and `F` otherwise |
//! | a second one | `G` and `U`, likewise |
//! | `{,c}` or `{c}` | see above |
//! | any other | `CHOICE`, the position of the alternative |
//!
//! A pattern that ends in `_*` stands for every type, real or complex, that has views of the rank.

mod at_once;
mod function;
mod pattern;
mod types;

use proc_macro::TokenStream;
use syn::parse_macro_input;

use pattern::Members;

/// Exports a function under each name.
///
/// Each parameter is an `Argument`, and the result an `Output`, perhaps in a `Result`. A result that is
/// an `Array`, a `Vector` or a `Matrix` goes to a view, which C passes last.
///
/// An `#[at_once(expression)]` below it computes small calls, and gives an `Option` of the result. There the views are
/// `Small`, and that of an array result is `result`.
#[proc_macro_attribute]
pub fn family(patterns: TokenStream, item: TokenStream) -> TokenStream {
    function::export(&parse_macro_input!(patterns as Members), parse_macro_input!(item), false)
        .into()
}

/// Like [`macro@family`], and checks that all the views have one shape. One that returns an `Array` needs no
/// `#[at_once]`: its body also runs on single elements.
#[proc_macro_attribute]
pub fn elementwise(patterns: TokenStream, item: TokenStream) -> TokenStream {
    function::export(&parse_macro_input!(patterns as Members), parse_macro_input!(item), true)
        .into()
}

/// Makes a struct or a type alias an opaque C type. Its type parameters are names that the patterns define.
#[proc_macro_attribute]
pub fn object(patterns: TokenStream, item: TokenStream) -> TokenStream {
    let expansion =
        types::object(&parse_macro_input!(patterns as Members), &parse_macro_input!(item));
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Makes a struct a C one with the same fields. With no type parameters, all its names are one C type.
#[proc_macro_attribute]
pub fn structure(patterns: TokenStream, item: TokenStream) -> TokenStream {
    types::structure(&parse_macro_input!(patterns as Members), &parse_macro_input!(item)).into()
}
