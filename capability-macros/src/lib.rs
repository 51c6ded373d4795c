//! The `#[capability]` attribute. Use it through the `capsmith` crate.

mod expand;
mod fresh;
mod handler;

use proc_macro::TokenStream;

/// Makes a function the handler of the manifest's tool with the same name.
///
/// The first parameter is the tool's generated input type. After it come effects, in any order:
/// `Log`, and `Http` if the tool declares `network`. The function itself is left as written, so a
/// unit test can call it.
///
/// In a tool's name, dots and hyphens become underscores: `notes.list-all` is `fn list_all`.
#[proc_macro_attribute]
pub fn capability(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::capability(arguments.into(), item.into()).into()
}

/// Fails the build when a file that `generated.rs` was made from has changed since.
#[doc(hidden)]
#[proc_macro]
pub fn assert_fresh(sources: TokenStream) -> TokenStream {
    fresh::assert_fresh(sources.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
