//! The portable form of a schema: the part of JSON Schema that every MCP client takes.
//!
//! An input schema guides a model, and the original is what gets enforced. An output schema is
//! enforced by the client, so its portable form must admit every result that the original admits.

mod alternatives;
mod root;
#[cfg(test)]
mod tests;

use serde_json::{Value, json};

use alternatives::{Alternative, Expander, Keywords, list};

/// The field that holds a result which is no object, since older revisions carry only objects.
pub(crate) const WRAPPER: &str = "result";

const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "object", "array", "null"];
const NOTES: [&str; 3] = ["title", "description", "default"];
const FORMATS: [&str; 10] =
    ["date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "uuid"];

pub(crate) fn input(schema: &Value) -> Keywords {
    let writer = Writer { expander: Expander::new(schema), side: Side::Input };
    let mut objects = writer.branches(schema, &[]);
    objects.retain(|branch| branch["type"] == "object");
    root::one_object(objects, Side::Input)
}

pub(crate) struct Output {
    pub schema: Keywords,
    /// Whether results go under [`WRAPPER`].
    pub wrapped: bool,
}

pub(crate) fn output(schema: &Value) -> Output {
    let writer = Writer { expander: Expander::new(schema), side: Side::Output };
    let branches = writer.branches(schema, &[]);
    if branches.iter().all(|branch| branch["type"] == "object") {
        return Output { schema: root::one_object(branches, Side::Output), wrapped: false };
    }
    let mut wrapper = of_type("object");
    wrapper.insert("properties".into(), json!({ WRAPPER: writer.write(schema, &[]) }));
    wrapper.insert("required".into(), json!([WRAPPER]));
    Output { schema: wrapper, wrapped: true }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Output,
}

struct Writer<'a> {
    expander: Expander<'a>,
    side: Side,
}

impl Writer<'_> {
    /// `None` if nothing would be valid.
    fn write(&self, schema: &Value, trail: &[String]) -> Option<Keywords> {
        let mut bare = schema.clone();
        let notes = bare.as_object_mut().map(take_notes).unwrap_or_default();
        let mut branches = self.branches(&bare, trail);
        let is_null = |branch: &Keywords| branch["type"] == "null";
        let hides_null = self.side == Side::Input
            && branches.iter().any(is_null)
            && !branches.iter().all(is_null);
        branches.retain(|branch| !(hides_null && is_null(branch)));
        let mut written = union(branches)?;
        written.extend(notes);
        if hides_null {
            add_to_description(&mut written, "May be null.");
        }
        Some(written)
    }

    /// One schema for each type of each alternative.
    fn branches(&self, schema: &Value, trail: &[String]) -> Vec<Keywords> {
        let mut branches = Vec::new();
        for Alternative { keywords, via } in self.expander.expand(schema, trail) {
            let trail = [trail, &via, &[String::new()]].concat();
            let types = self.types(&keywords).into_iter();
            branches.extend(types.filter_map(|one| self.branch(one, &keywords, &trail)));
        }
        branches
    }

    fn types(&self, keywords: &Keywords) -> Vec<&'static str> {
        let has = |keyword: &str| keywords.contains_key(keyword);
        let stated = list(keywords, "type");
        let implied = |one: &str| match one {
            "object" => has("properties") || has("required"),
            "array" => has("items"),
            _ => limits(one).iter().any(|limit| has(limit)),
        };
        let guess = self.side == Side::Input && TYPES.into_iter().any(implied);
        let values = list(keywords, "enum");
        let mut types = TYPES.to_vec();
        types.retain(|one| match *one {
            _ if has("type") => stated.iter().any(|stated| stated == one),
            "number" if has("enum") => values.iter().any(Value::is_f64),
            _ if has("enum") => true,
            _ => !guess || implied(one),
        });
        if types.contains(&"number") {
            types.retain(|one| *one != "integer");
        }
        types
    }

    fn branch(&self, of: &str, keywords: &Keywords, trail: &[String]) -> Option<Keywords> {
        let mut branch = of_type(of);
        branch.extend(NOTES.into_iter().filter_map(|note| copy(keywords, note)));
        if keywords.contains_key("enum") {
            let values: Vec<_> = list(keywords, "enum").iter().filter(|v| is_a(of, v)).collect();
            values.first()?;
            branch.insert("enum".into(), json!(values));
        }
        if self.side == Side::Input {
            let limits = limits(of).iter().filter_map(|limit| copy(keywords, limit));
            branch.extend(limits.filter(|(limit, rule)| match limit.as_str() {
                "format" => FORMATS.iter().any(|known| rule == known),
                "exclusiveMinimum" | "exclusiveMaximum" => rule.is_number(),
                _ => true,
            }));
        }
        match of {
            "object" => self.add_fields(&mut branch, keywords, trail),
            "array" => self.add_items(&mut branch, keywords, trail),
            _ => {}
        }
        Some(branch)
    }

    fn add_fields(&self, object: &mut Keywords, keywords: &Keywords, trail: &[String]) {
        let declared = keywords.get("properties").and_then(Value::as_object).into_iter().flatten();
        let fields: Keywords = declared
            .filter_map(|(name, field)| Some((name.clone(), self.write(field, trail)?.into())))
            .collect();
        // Gemini refuses a required name that has no entry in `properties`.
        let described = |name: &&Value| name.as_str().is_some_and(|name| fields.contains_key(name));
        let required: Vec<_> = list(keywords, "required").iter().filter(described).collect();
        if !required.is_empty() {
            object.insert("required".into(), json!(required));
        }
        if !fields.is_empty() {
            object.insert("properties".into(), fields.into());
        }
        if let Some(others) = keywords.get("additionalProperties").filter(|s| !is_anything(s)) {
            let others = self.write(others, trail).map_or(Value::Bool(false), Value::Object);
            object.insert("additionalProperties".into(), others);
        }
    }

    fn add_items(&self, array: &mut Keywords, keywords: &Keywords, trail: &[String]) {
        let items = keywords.get("items").filter(|items| !is_anything(items));
        let items = items.and_then(|items| self.write(items, trail));
        // Models need `items`, and "anything" cannot be spelled out without end.
        let common = || union(["string", "number", "boolean", "object"].map(of_type).into());
        let items = items.or_else(|| (self.side == Side::Input).then(common)?);
        array.extend(items.map(|items| ("items".to_owned(), items.into())));
    }
}

/// A schema that admits what any of `branches` does, with repeats and plain enums merged.
fn union(branches: Vec<Keywords>) -> Option<Keywords> {
    let mut distinct: Vec<Keywords> = Vec::new();
    for branch in branches {
        let alike = |other: &&mut Keywords| {
            other.keys().eq(branch.keys())
                && other.iter().all(|(keyword, rule)| keyword == "enum" || branch[keyword] == *rule)
        };
        match distinct.iter_mut().find(alike).map(|same| same.get_mut("enum")) {
            Some(Some(Value::Array(values))) => {
                let new: Vec<_> =
                    list(&branch, "enum").iter().filter(|value| !values.contains(value)).collect();
                values.extend(new.into_iter().cloned());
            }
            Some(_) => {}
            None => distinct.push(branch),
        }
    }
    if distinct.len() < 2 {
        return distinct.pop();
    }
    Some(Keywords::from_iter([("anyOf".to_owned(), json!(distinct))]))
}

fn limits(of: &str) -> &'static [&'static str] {
    match of {
        "string" => &["minLength", "maxLength", "pattern", "format"],
        "number" | "integer" => {
            &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]
        }
        "array" => &["minItems", "maxItems", "uniqueItems"],
        "object" => &["minProperties", "maxProperties"],
        _ => &[],
    }
}

fn is_a(of: &str, value: &Value) -> bool {
    match value {
        Value::Null => of == "null",
        Value::Bool(_) => of == "boolean",
        Value::Number(number) => {
            of == "number" || of == "integer" && number.as_f64().is_some_and(|n| n.fract() == 0.0)
        }
        Value::String(_) => of == "string",
        Value::Array(_) => of == "array",
        Value::Object(_) => of == "object",
    }
}

fn is_anything(schema: &Value) -> bool {
    schema == true || schema.as_object().is_some_and(Keywords::is_empty)
}

fn of_type(name: &str) -> Keywords {
    Keywords::from_iter([("type".to_owned(), name.into())])
}

fn copy(keywords: &Keywords, keyword: &str) -> Option<(String, Value)> {
    let rule = keywords.get(keyword).filter(|rule| !rule.is_null())?;
    Some((keyword.to_owned(), rule.clone()))
}

fn take_notes(schema: &mut Keywords) -> Keywords {
    let notes = NOTES.into_iter().filter_map(|note| schema.remove_entry(note));
    notes.filter(|(_, note)| !note.is_null()).collect()
}

fn add_to_description(schema: &mut Keywords, sentence: &str) {
    let description = match schema.get("description").and_then(Value::as_str) {
        Some(before) => format!("{before} {sentence}"),
        None => sentence.to_owned(),
    };
    schema.insert("description".into(), description.into());
}
