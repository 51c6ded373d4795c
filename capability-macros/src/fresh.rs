//! Compares the files that `generated.rs` was made from with the checksums that it recorded.

use std::path::PathBuf;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, LitInt, LitStr, Result, Token};

/// `"path" => checksum`, with the path relative to the crate.
struct Source {
    path: LitStr,
    checksum: u32,
}

impl Parse for Source {
    fn parse(input: ParseStream) -> Result<Self> {
        let path = input.parse()?;
        input.parse::<Token![=>]>()?;
        Ok(Self { path, checksum: input.parse::<LitInt>()?.base10_parse()? })
    }
}

pub fn assert_fresh(sources: TokenStream) -> Result<TokenStream> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut watched = TokenStream::new();
    for Source { path, checksum } in Punctuated::<_, Token![,]>::parse_terminated.parse2(sources)? {
        // A packaged crate has no schemas folder, and needs none.
        let Ok(text) = fs::read_to_string(root.join(path.value())) else { continue };
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if crc32fast::hash(text.as_bytes()) != checksum {
            let help = format!("{} has changed: run `cargo xtask generate`", path.value());
            return Err(Error::new_spanned(path, help));
        }
        // Naming the file makes cargo rebuild when it changes.
        watched.extend(quote! {
            const _: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", #path));
        });
    }
    Ok(watched)
}
