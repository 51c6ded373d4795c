//! The names and types of the API's messages, against which bodies and masks are checked.

mod mask;
mod payload;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use heck::ToLowerCamelCase;

pub use mask::Mask;
pub use payload::check;

#[derive(Clone, Copy)]
struct Field {
    /// As `messages.txt` spells it.
    type_name: &'static str,
    /// Part of its message's `oneof`.
    exclusive: bool,
}

type Message = BTreeMap<String, Field>;

#[derive(Default)]
struct Schema {
    messages: BTreeMap<&'static str, Message>,
    enums: BTreeMap<&'static str, Vec<&'static str>>,
}

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = Schema::default();
    for line in include_str!("messages.txt").lines().filter(|line| !line.starts_with('#')) {
        match line.split_whitespace().collect::<Vec<_>>().as_slice() {
            [] => {}
            [name, "=", values @ ..] => drop(schema.enums.insert(name, values.to_vec())),
            [name, fields @ ..] => schema.define(name, fields),
        }
    }
    schema
});

impl Schema {
    fn define(&mut self, name: &'static str, words: &[&'static str]) {
        let mut message = Message::new();
        for word in words {
            if word.starts_with('+') {
                message.extend(self.messages[word].clone());
            } else {
                let (key, type_name) = word.split_once(':').unwrap_or((word, "string"));
                let field = Field { type_name, exclusive: key.starts_with('!') };
                message.insert(key.trim_start_matches('!').to_owned(), field);
            }
        }
        if let Some(kind) = name.strip_suffix("Request")
            && let Some(request) = self.messages.get_mut("Request")
        {
            request.insert(kind.to_lower_camel_case(), Field { type_name: name, exclusive: true });
        }
        self.messages.insert(name, message);
    }
}

/// Google takes a field by its JSON name or by its name in the protocol buffer.
fn json_name(name: &str) -> Cow<'_, str> {
    let snake_case = name.contains('_')
        && name
            .split('_')
            .all(|word| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase()));
    if snake_case { name.to_lower_camel_case().into() } else { name.into() }
}

fn element_type(type_name: &str) -> Option<&str> {
    type_name.strip_prefix('[')?.strip_suffix(']')
}

pub fn field_names(message: &str) -> impl Iterator<Item = &'static str> + use<> {
    SCHEMA.messages[message].keys().map(String::as_str)
}

/// Whether a field of `Document` is one that a tab holds too.
pub fn is_tab_content(name: &str) -> bool {
    SCHEMA.messages["+Content"].contains_key(name)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn assert_same_type(ours: &str, theirs: &Value, place: &str) {
        if let Some(element) = element_type(ours) {
            return assert_same_type(element, &theirs["items"], place);
        }
        match ours {
            "any" => {}
            "string" | "number" => {
                assert!(theirs["type"] == ours && theirs["enum"].is_null(), "{place}")
            }
            "int" => assert_eq!(theirs["type"], "integer", "{place}"),
            "bool" => assert_eq!(theirs["type"], "boolean", "{place}"),
            map if map.starts_with('{') => {
                assert!(theirs["additionalProperties"].is_object(), "{place}")
            }
            name => match SCHEMA.enums.get(name) {
                Some(values) => assert_eq!(theirs["enum"], Value::from(values.clone()), "{place}"),
                None => {
                    assert!(theirs["$ref"] == name && SCHEMA.messages.contains_key(name), "{place}")
                }
            },
        }
    }

    #[test]
    fn agrees_with_the_discovery_document() {
        let Ok(corpus) = std::env::var("CAPSMITH_CORPUS") else {
            return eprintln!("skipped: CAPSMITH_CORPUS is not set");
        };
        let file = std::fs::read(format!("{corpus}/google-docs/docs.v1.discovery.json")).unwrap();
        let discovery: Value = serde_json::from_slice(&file).unwrap();
        for (name, ours) in SCHEMA.messages.iter().filter(|(name, _)| !name.starts_with('+')) {
            let theirs = discovery["schemas"][name]["properties"].as_object().expect(name);
            assert_eq!(Vec::from_iter(ours.keys()), Vec::from_iter(theirs.keys()), "{name}");
            for (key, field) in ours {
                assert_same_type(field.type_name, &theirs[key], &format!("{name}.{key}"));
            }
        }
    }
}
