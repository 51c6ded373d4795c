//! Parses a handler, and checks what can be told from its syntax alone.

use proc_macro2::TokenStream;
use syn::{Error, FnArg, Ident, ItemFn, Result, ReturnType, Type};

/// The parts of a handler's signature, kept as the author's own tokens so that errors land there.
pub struct Handler {
    pub name: Ident,
    pub input: Type,
    pub effects: Vec<Type>,
    pub output: Type,
}

impl Handler {
    pub fn parse(arguments: TokenStream, item: TokenStream) -> Result<Self> {
        if !arguments.is_empty() {
            let help = "`#[capability]` takes no arguments: the function's name picks the tool";
            return Err(Error::new_spanned(arguments, help));
        }
        let ItemFn { sig, .. } = syn::parse2(item)?;
        if let Some(keyword) = sig.asyncness {
            let help = "a handler is a plain function: remove `async`; the host does the waiting";
            return Err(Error::new_spanned(keyword, help));
        }
        if !sig.generics.params.is_empty() {
            let help = "a handler cannot be generic: name the tool's own input and output types";
            return Err(Error::new_spanned(sig.generics, help));
        }
        let ReturnType::Type(_, output) = sig.output else {
            let help = "a handler returns `Result<_, Failure>`, with the tool's output type";
            return Err(Error::new_spanned(sig.ident, help));
        };
        let mut parameters = sig.inputs.into_iter().map(|parameter| match parameter {
            FnArg::Typed(typed) => Ok(*typed.ty),
            FnArg::Receiver(receiver) => {
                Err(Error::new_spanned(receiver, "a handler is a free function: remove `self`"))
            }
        });
        let input = parameters.next().unwrap_or_else(|| {
            let help = "a handler takes the tool's input type first, even if it has no fields";
            Err(Error::new_spanned(&sig.ident, help))
        })?;
        let effects = parameters.collect::<Result<_>>()?;
        Ok(Self { name: sig.ident, input, effects, output: *output })
    }
}
