//! Compares two schemas. An input may only accept more than it did; an output only promise more.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Map, Value};

use super::Changes;
use crate::schema::{Role, local_pointer, subschemas};

const LOWER_BOUNDS: &[&str] =
    &["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"];
const UPPER_BOUNDS: &[&str] =
    &["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"];
const ANNOTATIONS: &[&str] = &["$comment", "deprecated", "description", "examples", "title"];
const CONTAINERS: &[&str] = &["$defs", "$id", "definitions"];

pub(super) fn inputs(old: &Value, new: &Value, changes: &mut Changes) {
    run(Role::Input, old, new, changes);
}

pub(super) fn outputs(old: &Value, new: &Value, changes: &mut Changes) {
    run(Role::Output, old, new, changes);
}

fn run(role: Role, old: &Value, new: &Value, changes: &mut Changes) {
    let path = if role == Role::Input { "input" } else { "output" };
    Comparison { role, roots: (old, new), changes, followed: HashSet::new() }
        .schemas(path, old, new);
}

struct Comparison<'a, 'list> {
    role: Role,
    roots: (&'a Value, &'a Value),
    changes: &'a mut Changes<'list>,
    /// The pairs of references already followed, since a schema may contain itself.
    followed: HashSet<(String, String)>,
}

/// How the set of valid values moved. Both, if that cannot be told.
#[derive(Clone, Copy)]
struct Shift {
    narrower: bool,
    wider: bool,
}

impl Shift {
    const UNKNOWN: Self = Self { narrower: true, wider: true };

    fn either(narrower: bool) -> Self {
        Self { narrower, wider: !narrower }
    }
}

impl Comparison<'_, '_> {
    fn report(&mut self, shift: Shift, text: String) {
        let breaking = if self.role == Role::Input { shift.narrower } else { shift.wider };
        self.changes.add(breaking, text);
    }

    fn schemas(&mut self, path: &str, old: &Value, new: &Value) {
        let references = (old["$ref"].to_string(), new["$ref"].to_string());
        let both_refer = old.get("$ref").is_some() && new.get("$ref").is_some();
        let (old, new) = if both_refer && !self.followed.insert(references) {
            (keywords(old, None), keywords(new, None))
        } else {
            (keywords(old, Some(self.roots.0)), keywords(new, Some(self.roots.1)))
        };
        let names: BTreeSet<_> = old.keys().chain(new.keys()).map(String::as_str).collect();
        for keyword in
            names.into_iter().filter(|k| !ANNOTATIONS.contains(k) && !CONTAINERS.contains(k))
        {
            let [was, is] = [&old, &new].map(|side| side.get(keyword).unwrap_or(&Value::Null));
            match (keyword, was, is) {
                ("properties", ..) => self.properties(path, was, is),
                ("required", ..) => self.required(path, was, is),
                ("items", Value::Object(_), Value::Object(_)) => {
                    self.schemas(&format!("{path}[]"), was, is);
                }
                ("additionalProperties", Value::Object(_), Value::Object(_)) => {
                    self.schemas(&format!("{path}.*"), was, is);
                }
                ("allOf" | "anyOf" | "oneOf", Value::Array(was), Value::Array(is))
                    if was.len() == is.len() =>
                {
                    was.iter().zip(is).for_each(|(was, is)| self.schemas(path, was, is));
                }
                _ if meaning(was, self.roots.0) == meaning(is, self.roots.1) => {}
                _ => self.keyword(path, keyword, was, is),
            }
        }
    }

    fn keyword(&mut self, path: &str, keyword: &str, was: &Value, is: &Value) {
        let shift = match keyword {
            // A default that is stated for the first time only says what was always done.
            "default" if was.is_null() => Shift { narrower: false, wider: false },
            "additionalProperties" if was == true || is == true => Shift::either(was == true),
            _ if was.is_null() || is.is_null() => Shift::either(was.is_null()),
            "type" | "enum" => {
                let (was, is) = (members(keyword, was), members(keyword, is));
                Shift { narrower: !was.is_subset(&is), wider: !is.is_subset(&was) }
            }
            _ if LOWER_BOUNDS.contains(&keyword) => Shift::either(is.as_f64() > was.as_f64()),
            _ if UPPER_BOUNDS.contains(&keyword) => Shift::either(is.as_f64() < was.as_f64()),
            _ => Shift::UNKNOWN,
        };
        let text = match (was, is) {
            (Value::Null, _) => format!("`{path}` now has {keyword} {is}"),
            (_, Value::Null) => format!("`{path}` no longer has {keyword} {was}"),
            _ => format!("the {keyword} of `{path}` changed from {was} to {is}"),
        };
        self.report(shift, text);
    }

    fn properties(&mut self, path: &str, old: &Value, new: &Value) {
        for (name, was) in old.as_object().into_iter().flatten() {
            match new.get(name) {
                Some(is) => self.schemas(&format!("{path}.{name}"), was, is),
                None => self.changes.add(true, format!("the field `{path}.{name}` is removed")),
            }
        }
        for (name, _) in new.as_object().into_iter().flatten().filter(|(n, _)| old.get(n).is_none())
        {
            self.changes.add(false, format!("the field `{path}.{name}` is new"));
        }
    }

    fn required(&mut self, path: &str, old: &Value, new: &Value) {
        let names = |list: &Value| -> BTreeSet<String> {
            serde_json::from_value(list.clone()).unwrap_or_default()
        };
        let (old, new) = (names(old), names(new));
        for name in old.symmetric_difference(&new) {
            let (narrower, state) =
                if new.contains(name) { (true, "now") } else { (false, "no longer") };
            self.report(Shift::either(narrower), format!("`{path}.{name}` is {state} required"));
        }
    }
}

/// A schema's keywords, with those behind its `$ref` if `root` is given.
fn keywords(schema: &Value, root: Option<&Value>) -> Map<String, Value> {
    let mut own = match schema {
        Value::Object(keywords) => keywords.clone(),
        Value::Bool(false) => Map::from_iter([("not".to_owned(), Value::Bool(true))]),
        _ => Map::new(),
    };
    let mut seen = HashSet::new();
    while let Some(pointer) = own.get("$ref").and_then(Value::as_str).and_then(local_pointer) {
        own.remove("$ref");
        let target = root.and_then(|root| root.pointer(&pointer)).filter(|_| seen.insert(pointer));
        for (keyword, value) in target.map(|target| keywords(target, None)).unwrap_or_default() {
            own.entry(keyword).or_insert(value);
        }
        if let Some(next) = target.and_then(|target| target.get("$ref")) {
            own.insert("$ref".to_owned(), next.clone());
        }
    }
    own
}

/// A keyword's value, and what its references lead to: equal only if nothing in either changed.
fn meaning<'a>(value: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    let mut parts = vec![value];
    let mut next = 0;
    while let Some(&part) = parts.get(next) {
        let inner = part.as_array().map_or(std::slice::from_ref(part), Vec::as_slice);
        for (_, schema) in inner.iter().flat_map(subschemas) {
            let target = schema["$ref"].as_str().and_then(|to| root.pointer(&local_pointer(to)?));
            parts.extend(target.filter(|target| !parts.contains(target)));
        }
        next += 1;
    }
    parts
}

fn members(keyword: &str, value: &Value) -> BTreeSet<String> {
    let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut members: BTreeSet<_> = listed.iter().map(Value::to_string).collect();
    if keyword == "type" && members.contains("\"number\"") {
        members.insert("\"integer\"".to_owned());
    }
    members
}
