//! A cursor into a manifest that knows its place in the file.
//!
//! What is absent or of the wrong type reads as empty. So every rule can run on a manifest that
//! already has other mistakes, and one run reports them all.

use toml::Value;
use toml::de::DeValue;

use super::Manifest;
use crate::problems::Place;

#[derive(Clone)]
pub(crate) struct Node<'a> {
    manifest: &'a Manifest<'a>,
    value: Option<&'a Value>,
    path: Vec<String>,
}

impl<'a> Node<'a> {
    pub(super) fn root(manifest: &'a Manifest<'a>) -> Self {
        Self { manifest, value: Some(&manifest.root), path: Vec::new() }
    }

    /// The entry of a table, or the item of an array if `key` is a number.
    pub fn get(&self, key: &str) -> Self {
        let value = self.value.and_then(|value| match value {
            Value::Array(items) => items.get(key.parse::<usize>().ok()?),
            other => other.get(key),
        });
        let path = self.path.iter().cloned().chain([key.to_owned()]).collect();
        Self { manifest: self.manifest, value, path }
    }

    pub fn value(&self) -> Option<&'a Value> {
        self.value
    }

    pub fn exists(&self) -> bool {
        self.value.is_some()
    }

    pub fn text(&self) -> &'a str {
        self.value.and_then(Value::as_str).unwrap_or_default()
    }

    pub fn items(&self) -> Vec<Self> {
        let count = self.value.and_then(Value::as_array).map_or(0, Vec::len);
        (0..count).map(|at| self.get(&at.to_string())).collect()
    }

    pub fn entries(&self) -> Vec<(&'a str, Self)> {
        let keys = self.value.and_then(Value::as_table).into_iter().flat_map(|table| table.keys());
        keys.map(|key| (key.as_str(), self.get(key))).collect()
    }

    /// Whether this is a list with `text` in it.
    pub fn contains(&self, text: &str) -> bool {
        let items = self.value.and_then(Value::as_array);
        items.is_some_and(|items| items.iter().any(|item| item.as_str() == Some(text)))
    }

    /// The last key on the way here, or nothing at the root.
    pub fn key(&self) -> &str {
        self.path.iter().rfind(|key| key.parse::<usize>().is_err()).map_or("", String::as_str)
    }

    /// Where the value stands, or its nearest ancestor that was written.
    pub fn place(&self) -> Place {
        self.locate(false)
    }

    pub fn key_place(&self) -> Place {
        self.locate(true)
    }

    fn locate(&self, on_key: bool) -> Place {
        let mut here = &self.manifest.spans;
        let mut key_span = here.span();
        for step in &self.path {
            let child = match here.get_ref() {
                DeValue::Table(table) => {
                    table.get_key_value(step.as_str()).map(|(key, value)| (key.span(), value))
                }
                DeValue::Array(items) => {
                    let item = step.parse().ok().and_then(|at: usize| items.get(at));
                    item.map(|item| (item.span(), item))
                }
                _ => None,
            };
            let Some(child) = child else { break };
            (key_span, here) = child;
        }
        self.manifest.file.place(if on_key { key_span } else { here.span() })
    }
}
