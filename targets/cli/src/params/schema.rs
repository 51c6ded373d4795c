//! Reads from an input schema what its flags need. Judging values is left to the tool's validator.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

/// What a schema says of one value, through every `$ref` and alternative.
pub struct Shape<'s> {
    root: &'s Value,
    parts: Vec<&'s Value>,
}

impl<'s> Shape<'s> {
    pub fn of(root: &'s Value) -> Self {
        Self::gather(root, vec![root])
    }

    fn gather(root: &'s Value, mut parts: Vec<&'s Value>) -> Self {
        let mut followed = HashSet::new();
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            let reference = part["$ref"].as_str().filter(|reference| followed.insert(*reference));
            parts.extend(reference.and_then(|to| root.pointer(to.strip_prefix('#')?)));
            parts.extend(["allOf", "anyOf", "oneOf"].iter().flat_map(|key| list(&part[key])));
            next += 1;
        }
        Self { root, parts }
    }

    fn all(&self, keyword: &'static str) -> impl Iterator<Item = &'s Value> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    pub fn properties(&self) -> Vec<(&'s str, Self)> {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for (name, schema) in self.all("properties").filter_map(Value::as_object).flatten() {
            found.entry(name.as_str()).or_default().push(schema);
        }
        found.into_iter().map(|(name, parts)| (name, Self::gather(self.root, parts))).collect()
    }

    pub fn items(&self) -> Self {
        Self::gather(self.root, self.all("items").collect())
    }

    pub fn description(&self) -> &'s str {
        self.all("description").find_map(Value::as_str).unwrap_or_default()
    }

    pub fn default(&self) -> Option<&'s Value> {
        self.all("default").next()
    }

    pub fn choices(&self) -> impl Iterator<Item = &'s Value> {
        self.all("enum").flat_map(list).chain(self.all("const"))
    }

    pub fn types(&self) -> Types {
        let named = self.all("type").flat_map(|names| list(names).iter().chain([names]));
        let names: Vec<_> =
            named.filter_map(Value::as_str).chain(self.choices().map(type_of)).collect();
        let has = |name| names.is_empty() || names.contains(&name);
        Types {
            string: has("string"),
            number: has("number") || has("integer"),
            boolean: has("boolean"),
            array: has("array"),
            object: has("object"),
        }
    }
}

/// The items of an array; nothing, for any other value.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn type_of(value: &Value) -> &str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// The JSON types, besides null, that a value may have.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Types {
    pub string: bool,
    pub number: bool,
    pub boolean: bool,
    pub array: bool,
    pub object: bool,
}

impl Types {
    pub fn nests(self) -> bool {
        self.array || self.object
    }

    /// The value that `text` stands for. Text that fits no type stays text, for the validator to
    /// refuse in the words that every backend uses; only broken JSON is an error here.
    pub fn read(self, text: &str) -> serde_json::Result<Value> {
        match serde_json::from_str(text) {
            Ok(value) if !self.string || self.prefers(&value, text) => Ok(value),
            Err(error) if !self.string && self.nests() => Err(error),
            _ => Ok(text.into()),
        }
    }

    /// Whether `value` is a better reading of `text` than the text itself.
    fn prefers(self, value: &Value, text: &str) -> bool {
        match value {
            // `1.10` as a number would lose a digit.
            Value::Number(number) => self.number && number.to_string() == text,
            Value::Bool(_) => self.boolean,
            Value::Array(_) => self.array,
            Value::Object(_) => self.object,
            Value::Null | Value::String(_) => false,
        }
    }
}
