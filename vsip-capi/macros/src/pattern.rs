//! Expands patterns into the members of a family.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{LitStr, Token};

const RANKS: [&str; 3] = ["v", "m", "t"];

/// The suffixes and their Rust types.
const TYPES: [(&str, &str); 10] = [
    ("f", "f32"),
    ("d", "f64"),
    ("i", "i32"),
    ("li", "i64"),
    ("si", "i16"),
    ("uc", "u8"),
    ("bl", "bool"),
    ("vi", "usize"),
    ("mi", "crate::abi::MatrixIndex"),
    ("ti", "crate::abi::TensorIndex"),
];

/// One C name, and the choices that made it.
#[derive(Clone, Default)]
pub struct Member {
    pub name: String,
    is_complex: bool,
    rank: Option<usize>,
    types: Vec<&'static str>,
    choice: usize,
}

/// All that an attribute's patterns stand for.
pub struct Members(pub Vec<Member>);

impl Parse for Members {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let patterns = Punctuated::<LitStr, Token![,]>::parse_terminated(input)?;
        Ok(Self(patterns.iter().flat_map(|pattern| members(&pattern.value())).collect()))
    }
}

fn members(pattern: &str) -> Vec<Member> {
    let Some(stem) = pattern.strip_suffix("_*") else {
        return expand(Member { name: "vsip_".into(), ..Member::default() }, pattern);
    };
    let mut all = members(&format!("{{,c}}{stem}_{{f,d,i}}"));
    all.extend(members(&format!("{stem}_{{li,si,uc,bl}}")));
    let indices = members(&format!("{stem}_{{vi,mi,ti}}"));
    all.extend(indices.into_iter().filter(|member| member.rank.is_none_or(|rank| rank == 1)));
    all
}

fn expand(mut start: Member, pattern: &str) -> Vec<Member> {
    let Some((text, (group, rest))) =
        pattern.split_once('{').and_then(|(text, rest)| Some((text, rest.split_once('}')?)))
    else {
        start.name += pattern;
        return vec![start];
    };
    start.name += text;
    let choose = |(position, word): (usize, &str)| {
        let mut member = start.clone();
        let known_type = TYPES.iter().find(|(suffix, _)| *suffix == word && text.ends_with('_'));
        if let ",c" | "c" = group {
            member.is_complex = word == "c";
        } else if let Some((_, name)) = known_type {
            member.types.push(name);
        } else if let Some(rank) = RANKS.iter().position(|&letter| letter == word) {
            member.rank = Some(rank + 1);
        } else {
            member.choice = position;
        }
        member.name += word;
        expand(member, rest)
    };
    group.split(',').enumerate().flat_map(choose).collect()
}

impl Member {
    /// `items`, in a scope with the names that the choices define.
    pub fn scope(&self, items: TokenStream) -> TokenStream {
        let rank = self.rank.map(|rank| format_ident!("Ix{rank}")).into_iter();
        let types = self.types.iter().zip([["F", "T"], ["G", "U"]]).map(|(name, aliases)| {
            let name: TokenStream = name.parse().expect("the table holds paths");
            let [part, whole] = aliases.map(|alias| format_ident!("{alias}"));
            let element =
                if self.is_complex { quote!(::vsip::Complex<#name>) } else { name.clone() };
            quote! {
                #[allow(dead_code)] type #part = #name;
                #[allow(dead_code)] type #whole = #element;
            }
        });
        let choice = self.choice;
        quote! {
            const _: () = {
                #(#[allow(dead_code)] type D = ::vsip::#rank;)*
                #(#types)*
                #[allow(dead_code)] const CHOICE: usize = #choice;
                #items
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(pattern: &str) -> Vec<String> {
        members(pattern).into_iter().map(|member| member.name["vsip_".len()..].to_owned()).collect()
    }

    #[test]
    fn braces_expand_as_in_a_shell() {
        assert_eq!(names("{,c}s{v,m}add_{f}"), ["svadd_f", "smadd_f", "csvadd_f", "csmadd_f"]);
        assert_eq!(names("init"), ["init"]);
    }

    #[test]
    fn each_kind_of_group_defines_its_own_name() {
        let last = members("{,c}{v,m}get{col,row}_{f,d}_{i,uc}").pop().unwrap();
        assert_eq!((last.is_complex, last.rank, last.choice), (true, Some(2), 1));
        assert_eq!(last.types, ["f64", "u8"]);
    }

    #[test]
    fn only_vectors_and_blocks_hold_indices() {
        assert_eq!(
            [names("{v}get_*"), names("{m}get_*"), names("block_*")].map(|all| all.len()),
            [13, 10, 13]
        );
    }
}
