//! The attempt that a C function makes to compute a small call at once.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{FnArg, ItemFn, ReturnType, Type};

use crate::types::last_name;

fn is_named(of: &Type, names: &[&str]) -> bool {
    last_name(of).is_some_and(|name| names.contains(&name.as_str()))
}

/// Takes that of an `#[at_once]` from `function`. An elementwise function that returns an `Array` is its own.
pub fn expression(function: &mut ItemFn, is_elementwise: bool) -> Option<TokenStream> {
    if let Some(given) = function.attrs.iter().position(|own| own.path().is_ident("at_once")) {
        let attribute = function.attrs.remove(given);
        return Some(attribute.meta.require_list().expect("it takes an expression").tokens.clone());
    }
    let ReturnType::Type(_, output) = &function.sig.output else { return None };
    (is_elementwise && is_named(output, &["Array"])).then_some(())?;
    let parameters = function.sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(input) => Some(input),
        FnArg::Receiver(_) => None,
    });
    let (views, scalars): (Vec<_>, Vec<_>) =
        parameters.partition(|own| is_named(&own.ty, &["Array"]));
    let [views, scalars] =
        [views, scalars].map(|all| all.iter().map(|own| &own.pat).collect::<Vec<_>>());
    let block = &function.block;
    Some(quote! {{
        #[allow(unused_imports)]
        use crate::at_once::Value as Array;
        #(let #scalars = crate::at_once::value(#scalars);)*
        // The body borrows arrays, which values need not be.
        #[allow(clippy::needless_borrows_for_generic_args, clippy::op_ref)]
        crate::at_once::map(result, (#(#views,)*), #[inline(always)] move |(#(#views,)*)| #block)
    }})
}

/// Returns from the function if `call` gives its result. In that, each label is its parameter, with views as `Small`.
pub fn attempt(
    call: &TokenStream,
    [labels, names]: [&Vec<String>; 2],
    types: &[Type],
) -> TokenStream {
    let bindings = labels.iter().zip(names).zip(types).map(|((label, name), of)| {
        let (own, name) = (format_ident!("{label}"), format_ident!("{name}"));
        match is_named(of, &["Array", "Vector", "Matrix", "View"]) {
            true => quote!(let #own = crate::at_once::Small::of(#name)?;),
            false => quote!(let #own = <#of as Argument>::from_c(#name, #label, crate::memory::Site::Near).ok()?;),
        }
    });
    quote! {
        let attempt = || {
            #(#bindings)*
            #call
        };
        if let Some(output) = attempt() {
            return Ok(Output::into_c(output));
        }
    }
}
