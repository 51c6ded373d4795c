//! Finishes typify's types: real field names, presence, defaults and docs; and nothing unused.

use std::collections::HashSet;

use heck::ToSnakeCase;
use quote::quote;
use serde_json::Value;
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Ident, Item, parse_quote};

use super::shape::{Definition, Field, Presence, Shape, Shapes};
use super::{names, text};

/// Every field in the shape-only copy, by its number.
#[derive(Default)]
pub(super) struct Fields<'a>(Vec<(&'a Field, Ident, String)>);

impl<'a> Fields<'a> {
    /// Gives the fields of one struct or variant their stand-in names, which sort in their order.
    pub fn number(&mut self, owner: &str, fields: &'a [Field]) -> Vec<String> {
        let mut taken = HashSet::new();
        let mut number = |field: &'a Field| {
            self.0.push((field, names::field(&field.property, &mut taken), owner.to_owned()));
            format!("f{:08}", self.0.len() - 1)
        };
        fields.iter().map(&mut number).collect()
    }

    fn find(&self, stand_in: &Ident) -> Option<&(&'a Field, Ident, String)> {
        self.0.get(stand_in.to_string().strip_prefix('f')?.parse::<usize>().ok()?)
    }
}

pub(super) struct Refiner<'a> {
    shapes: &'a Shapes,
    fields: &'a Fields<'a>,
    /// The functions that the current item's defaults need.
    defaults: Vec<Item>,
    default_names: HashSet<String>,
}

impl<'a> Refiner<'a> {
    pub fn new(shapes: &'a Shapes, fields: &'a Fields<'a>) -> Self {
        Self { shapes, fields, defaults: Vec::new(), default_names: HashSet::new() }
    }

    /// What takes the place of one of typify's items.
    pub fn refine(&mut self, mut item: Item) -> Vec<Item> {
        self.visit_item_mut(&mut item);
        let (name, attributes) = match &mut item {
            Item::Struct(it) => (it.ident.clone(), &mut it.attrs),
            Item::Enum(it) => (it.ident.clone(), &mut it.attrs),
            _ => return Vec::new(),
        };
        let (definition, description) = &self.shapes.definitions[&name.to_string()];
        let docs = text::docs(description);
        *attributes = docs.iter().cloned().chain(derives(definition)).collect();
        let mut items = match (definition, item) {
            (Definition::Alias(_), Item::Struct(newtype)) => {
                let inner = newtype.fields.iter().map(|field| &field.ty);
                vec![parse_quote!(#(#docs)* pub type #name = #(#inner)*;)]
            }
            (Definition::Words(words), Item::Enum(it)) => {
                let as_str = as_str(&it, words);
                vec![Item::Enum(it), as_str]
            }
            (_, item) => vec![item],
        };
        items.append(&mut self.defaults);
        items
    }
}

/// Without typify's `deny_unknown_fields`: the validator has refused those in an input, and a
/// caller that reads a result should not.
fn derives(definition: &Definition) -> Vec<Attribute> {
    let starts_empty =
        |field: &Field| matches!(field.presence, Presence::Optional | Presence::Rest);
    let more = match definition {
        Definition::Struct(fields) if fields.iter().all(starts_empty) => quote!(Default,),
        Definition::Words(_) => quote!(Copy, Eq,),
        _ => quote!(),
    };
    let mut attributes = vec![parse_quote! {
        #[derive(Debug, Clone, PartialEq, #more serde::Serialize, serde::Deserialize)]
    }];
    if let Definition::Tagged { tag, .. } = definition {
        attributes.push(parse_quote!(#[serde(tag = #tag)]));
    }
    attributes
}

fn as_str(item: &syn::ItemEnum, words: &[String]) -> Item {
    let (name, variants) = (&item.ident, item.variants.iter().map(|variant| &variant.ident));
    parse_quote! {
        impl #name {
            /// The word as the schema spells it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    #(Self::#variants => #words,)*
                }
            }
        }
    }
}

impl VisitMut for Refiner<'_> {
    fn visit_field_mut(&mut self, it: &mut syn::Field) {
        visit_mut::visit_field_mut(self, it);
        let Some((field, name, owner)) = it.ident.as_ref().and_then(|n| self.fields.find(n)) else {
            return;
        };
        let (property, ty) = (&field.property, it.ty.clone());
        let mut options = Vec::new();
        if name.unraw() != property && field.presence != Presence::Rest {
            options.push(quote!(rename = #property));
        }
        match &field.presence {
            Presence::Required => {}
            Presence::Rest => options.push(quote!(flatten)),
            Presence::Optional => {
                it.ty = parse_quote!(Option<#ty>);
                options.push(quote!(skip_serializing_if = "Option::is_none"));
                if matches!(field.shape, Shape::Any | Shape::Nullable(_)) {
                    options
                        .push(quote!(default, deserialize_with = "capsmith::__private::present"));
                }
            }
            Presence::Default(value) => {
                let wanted = format!("default {} {}", owner.to_snake_case(), name.unraw());
                let function = names::field(&wanted, &mut self.default_names);
                let value = default_value(value, &field.shape);
                self.defaults.push(parse_quote!(fn #function() -> #ty { #value }));
                let function = function.to_string();
                options.push(quote!(default = #function));
            }
        }
        let serde: Option<Attribute> =
            (!options.is_empty()).then(|| parse_quote!(#[serde(#(#options),*)]));
        it.attrs = text::docs(&field.description).into_iter().chain(serde).collect();
        it.ident = Some(name.clone());
    }

    /// No generated type takes one of these names, so the prelude's can go without a path.
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        if path.leading_colon.take().is_some()
            && let Some(last) = path.segments.last().cloned()
            && names::TAKEN_TYPES.iter().any(|name| last.ident == name)
        {
            *path = last.into();
        }
    }
}

fn default_value(value: &Value, shape: &Shape) -> syn::Expr {
    let scalar = if let Shape::Scalar(kind) = shape { kind.as_str() } else { "" };
    match (scalar, value) {
        ("string", Value::String(text)) => parse_quote!(#text.to_owned()),
        ("boolean", Value::Bool(flag)) => parse_quote!(#flag),
        ("integer", _) if let Some(whole) = value.as_i64() => {
            let literal = proc_macro2::Literal::i64_unsuffixed(whole);
            parse_quote!(#literal)
        }
        _ => {
            let json = value.to_string();
            parse_quote!(capsmith::__private::default_from(#json))
        }
    }
}
