//! Field masks: `a,b/c,d.e,f(g,h),*`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{SCHEMA, element_type, json_name};
use crate::error::{ApiError, Result};

/// Deep enough for tables nested a dozen times in a grandchild tab.
const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub struct Mask {
    /// Everything from here down is selected.
    pub whole: bool,
    fields: BTreeMap<String, Mask>,
}

impl Mask {
    /// Reads `text` as a selection from `message`.
    pub fn parse(message: &'static str, text: &str) -> Result<Self> {
        let mut mask = Self::default();
        let mut parser = Parser { rest: text, path: Vec::new() };
        parser.list(&mut mask, message)?;
        if parser.rest.trim().is_empty() { Ok(mask) } else { Err(parser.malformed()) }
    }

    /// The top-level fields that the mask names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.keys().map(String::as_str)
    }

    pub fn apply(&self, value: &mut Value) {
        match value {
            _ if self.whole => {}
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply(item)),
            Value::Object(object) => object.retain(|key, value| {
                self.fields.get(key).inspect(|mask| mask.apply(value)).is_some()
            }),
            _ => {}
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    path: Vec<&'a str>,
}

impl Parser<'_> {
    fn eat(&mut self, symbols: &[char]) -> bool {
        self.rest.trim_start().strip_prefix(symbols).map(|rest| self.rest = rest).is_some()
    }

    fn list(&mut self, mask: &mut Mask, type_name: &'static str) -> Result<()> {
        self.selection(mask, type_name)?;
        while self.eat(&[',']) {
            self.selection(mask, type_name)?;
        }
        Ok(())
    }

    fn selection(&mut self, mask: &mut Mask, type_name: &'static str) -> Result<()> {
        // Google's rules for these are unknown, so a client that relies on them is told.
        if type_name.starts_with('{') || type_name == "any" {
            let path = self.path.join(".");
            return Err(ApiError::unmodelled(format_args!("a mask that reaches inside {path}")));
        }
        if self.eat(&['*']) {
            mask.whole = true;
            return Ok(());
        }
        let end = self.rest.find([',', '/', '.', '(', ')']).unwrap_or(self.rest.len());
        let word = self.rest[..end].trim();
        self.rest = &self.rest[end..];
        if word.is_empty() || self.path.len() == MAX_DEPTH {
            return Err(self.malformed());
        }
        self.path.push(word);
        let name = json_name(word);
        let field = SCHEMA.messages.get(type_name).and_then(|message| message.get(&*name));
        let inner_type = field.ok_or_else(|| self.unknown())?.type_name;
        let inner_type = element_type(inner_type).unwrap_or(inner_type);
        let inner = mask.fields.entry(name.into_owned()).or_default();
        if self.eat(&['/', '.']) {
            self.selection(inner, inner_type)?;
        } else if self.eat(&['(']) {
            self.list(inner, inner_type)?;
            if !self.eat(&[')']) {
                return Err(self.malformed());
            }
        } else {
            inner.whole = true;
        }
        self.path.pop();
        Ok(())
    }

    fn unknown(&self) -> ApiError {
        let path = self.path.join(".");
        let description = format!(
            "Error expanding 'fields' parameter. Cannot find matching fields for path '{path}'."
        );
        ApiError::standard(400).with_violation(&path, &description)
    }

    fn malformed(&self) -> ApiError {
        ApiError::standard(400).with_violation("fields", "Invalid field selection.")
    }
}
