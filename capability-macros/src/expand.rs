//! Implements `Handled` for a handler's tool. rustc judges the types, at the author's spans.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, ItemFn};

use crate::handler::Handler;

pub fn capability(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let binding = match Handler::parse(arguments, item.clone()) {
        Ok(handler) => implement(&handler.name, call(&handler)),
        // With a stand-in, the one mistake is not also reported as a tool without a handler.
        Err(error) => {
            let error = error.into_compile_error();
            match syn::parse2::<ItemFn>(item.clone()) {
                Ok(function) => implement(&function.sig.ident, error),
                Err(_) => error,
            }
        }
    };
    quote!(#item #binding)
}

fn call(Handler { name, input, effects, output }: &Handler) -> TokenStream {
    let (given, lent) = (quote!(__input), quote!(__effects));
    let input = quote_spanned! {input.span()=>
        <#input as ::capsmith::__private::InputOf<Self::Input>>::receive(#given)
    };
    let effects = effects.iter().map(|effect| {
        quote_spanned! {effect.span()=>
            <#effect as ::capsmith::__private::Granted<Self>>::grant(#lent)
        }
    });
    quote_spanned! {output.span()=>
        <#output as ::capsmith::__private::OutputOf<Self::Output>>::deliver(
            #name(#input, #(#effects),*)
        )
    }
}

fn implement(name: &Ident, body: TokenStream) -> TokenStream {
    let help = format!(
        "manifest.toml declares no tool `{name}`: add a `[[tools]]` entry and run \
         `cargo xtask generate`, or rename this function"
    );
    let undeclared = quote_spanned!(name.span()=> ::core::compile_error!(#help));
    quote! {
        crate::generated::__handle! {
            #name {
                fn handle(
                    __input: Self::Input,
                    __effects: &dyn ::capsmith::Effects,
                ) -> ::core::result::Result<Self::Output, ::capsmith::Failure> {
                    #body
                }
            }
            { #undeclared; }
        }
    }
}
