//! Wraps a Rust function in the C functions of its family.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{FnArg, GenericArgument, ItemFn, PathArguments, ReturnType, Type, parse_quote};

use crate::at_once;
use crate::pattern::Members;
use crate::types::{c_name, entry, last_name};

/// `X`, if this is `Result<X>`.
fn success(outcome: &Type) -> Option<&Type> {
    let Type::Path(path) = outcome else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == "Result")?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(success) => Some(success),
        _ => None,
    }
}

pub fn export(members: &Members, mut body: ItemFn, is_elementwise: bool) -> TokenStream {
    let small_call = at_once::expression(&mut body, is_elementwise);
    let (mut labels, mut types) = (Vec::new(), Vec::new());
    for input in &body.sig.inputs {
        let FnArg::Typed(input) = input else { panic!("a C function has no `self`") };
        let label = input.pat.to_token_stream().to_string();
        labels.push(label.trim_start_matches("mut ").trim_start_matches('_').to_owned());
        types.push(Type::clone(&input.ty));
    }
    let mut names: Vec<_> =
        (0..types.len()).map(|place| format_ident!("argument{place}")).collect();
    let function = &body.sig.ident;
    let (mut call, mut output) = (quote!(#function(#(#names),*)), parse_quote!(()));
    if let ReturnType::Type(_, declared) = &body.sig.output {
        output = success(declared).unwrap_or(declared).clone();
        call.extend(success(declared).map(|_| quote!(?)));
    }
    if matches!(last_name(&output).as_deref(), Some("Array" | "Vector" | "Matrix")) {
        labels.push("result".into());
        names.push(format_ident!("result"));
        types.push(parse_quote!(<#output as crate::view::Viewed>::View));
        (call, output) = (quote!(result.write(#call)?), parse_quote!(()));
    }
    let (parameters, returned) = (types.iter().map(c_name).collect::<Vec<_>>(), c_name(&output));
    let attempt = small_call.map(|call| {
        at_once::attempt(&call, [&labels, &names.iter().map(ToString::to_string).collect()], &types)
    });
    let attributes = body.attrs.clone();
    body.attrs.retain(|attribute| !attribute.path().is_ident("doc"));

    let export = |member: &crate::pattern::Member| {
        let name = &member.name;
        let form = quote!(Function {
            parameters: || vec![#((#labels, #parameters)),*],
            output: || #returned,
        });
        let entry = entry(name, &attributes, form);
        member.scope(quote! {
            #[inline]
            #[allow(clippy::too_many_arguments, reason = "the standard fixes them")]
            #body

            #[unsafe(export_name = #name)]
            unsafe extern "C" fn export(
                #(#names: <#types as crate::abi::Argument>::C),*
            ) -> <#output as crate::abi::Output>::C {
                use crate::abi::{Argument, Call, Output};
                // SAFETY: the C caller passes what the header declares, and keeps the standard's rules for it.
                crate::abi::guard::<#output>(#name, move || unsafe {
                    #attempt
                    #[allow(unused_mut)]
                    let mut call = Call::new(#is_elementwise);
                    #(<#types as Argument>::survey(#names, #labels, &mut call)?;)*
                    call.run(move || {
                        #(let #names = <#types as Argument>::from_c(#names, #labels, call.site())?;)*
                        Ok(Output::into_c(#call))
                    })
                })
            }

            #entry
        })
    };
    members.0.iter().map(export).collect()
}
