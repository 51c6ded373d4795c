//! How names from manifests and schemas become Rust names.

use std::collections::{HashMap, HashSet};

use heck::{ToPascalCase, ToSnakeCase};
use proc_macro2::Span;
use syn::Ident;

use crate::{Problems, Source};

/// Type names that generated code and handlers use unqualified.
pub(super) const TAKEN_TYPES: &[&str] = &[
    "Box", "Default", "Err", "Failure", "Http", "Log", "None", "Ok", "Option", "Result", "Self",
    "Some", "String", "Vec",
];

/// For the tool `notes.list-all`: `list_all`, `ListAll`, `ListAllInput` and `ListAllOutput`.
pub(super) struct ToolNames {
    pub handler: Ident,
    pub marker: String,
    pub input: String,
    pub output: String,
}

pub(super) fn of_tools(source: &Source) -> Result<Vec<ToolNames>, Problems> {
    let mut problems = Problems::default();
    let mut owners: HashMap<_, _> =
        TAKEN_TYPES.iter().map(|name| (name.to_string(), "a built-in type".to_owned())).collect();
    let mut all = Vec::new();
    for (tool, place) in source.declaration.tools.iter().zip(&source.tool_places) {
        let Some(handler) = identifier(&tool.name.replace(['.', '-'], "_")) else {
            let message = format!("a Rust function cannot be called `{}`", tool.name);
            problems.error(place.clone(), message, "give the tool a name that starts with a word");
            continue;
        };
        let marker = tool.name.to_pascal_case();
        let (input, output) = (format!("{marker}Input"), format!("{marker}Output"));
        for name in [&marker, &input, &output] {
            if let Some(owner) = owners.insert(name.clone(), format!("a type of `{}`", tool.name)) {
                let message = format!("this tool's Rust type `{name}` collides with {owner}");
                problems.error(place.clone(), message, "give the tool another name");
                break;
            }
        }
        all.push(ToolNames { handler, marker, input, output });
    }
    if problems.is_empty() { Ok(all) } else { Err(problems) }
}

/// `text` as an identifier, raw if it is a keyword.
fn identifier(text: &str) -> Option<Ident> {
    // syn does not know which edition the code is for.
    let plain = syn::parse_str(text).ok().filter(|_| text != "gen");
    plain.or_else(|| syn::parse_str(&format!("r#{text}")).ok())
}

pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// A field name for `property` that is not yet in `taken`.
pub(super) fn field(property: &str, taken: &mut HashSet<String>) -> Ident {
    let mut name = ascii_words(property).to_snake_case();
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert_str(0, if name.is_empty() { "field" } else { "field_" });
    }
    loop {
        match identifier(&name) {
            Some(ident) if taken.insert(name.clone()) => return ident,
            _ => name.push('_'),
        }
    }
}

/// `text` as a type or variant name, if it starts with a letter.
pub(super) fn pascal(text: &str) -> Option<String> {
    // Twice, because `a_b` gives `AB`, which typify would go on to turn into `Ab`.
    let name = ascii_words(text).to_pascal_case().to_pascal_case();
    (name.starts_with(|c: char| c.is_ascii_alphabetic()) && name != "Self").then_some(name)
}

fn ascii_words(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric(), " ")
}
