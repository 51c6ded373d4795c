//! Rewrites a schema as a list of alternatives, none of which has a `$ref` or a combinator.
//!
//! Whatever cannot be carried over is left out, so the list admits all that the schema admits.

use std::cell::Cell;

use serde_json::{Map, Value, json};

pub(super) type Keywords = Map<String, Value>;

/// Past these limits a schema is published in less detail: inlining can grow exponentially.
const MAX_ALTERNATIVES: usize = 64;
const MAX_TRAIL: usize = 32;
const MAX_WEIGHT: usize = 8 << 20;

const NODE_WEIGHT: usize = 64;

/// How many times a recursive definition is written out within itself.
const RECURSIONS: usize = 2;

#[derive(Clone, Default)]
pub(super) struct Alternative {
    /// `type`, if present, is a list. Subschemas are still in their original form.
    pub keywords: Keywords,
    /// The references that were followed to get here.
    pub via: Vec<String>,
}

pub(super) struct Expander<'a> {
    root: &'a Value,
    /// The [`weight`] of all that has been copied so far.
    spent: Cell<usize>,
}

impl<'a> Expander<'a> {
    pub fn new(root: &'a Value) -> Self {
        Self { root, spent: Cell::new(0) }
    }

    /// `trail` holds each reference that led to `schema`, and a blank for each level of nesting.
    pub fn expand(&self, schema: &Value, trail: &[String]) -> Vec<Alternative> {
        let Value::Object(schema) = schema else {
            return if schema == false { Vec::new() } else { vec![Alternative::default()] };
        };
        if self.spent.get() > MAX_WEIGHT || trail.len() >= MAX_TRAIL {
            return vec![outline(schema)];
        }
        let mut all = vec![Alternative { keywords: own_keywords(schema), via: Vec::new() }];
        if let Some(Value::String(reference)) = schema.get("$ref") {
            all = cross(&all, &self.follow(reference, trail)).unwrap_or(all);
        }
        for part in list(schema, "allOf") {
            all = cross(&all, &self.expand(part, trail)).unwrap_or(all);
        }
        for union in ["anyOf", "oneOf"].into_iter().filter(|union| schema.contains_key(*union)) {
            let branches = list(schema, union).iter().flat_map(|one| self.expand(one, trail));
            all = cross(&branches.collect::<Vec<_>>(), &all).unwrap_or(all);
        }
        let copied: usize = all.iter().flat_map(|one| one.keywords.values()).map(weight).sum();
        self.spent.set(self.spent.get() + NODE_WEIGHT + copied);
        all
    }

    fn follow(&self, reference: &str, trail: &[String]) -> Vec<Alternative> {
        let target = reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer));
        let target = target.unwrap_or(&Value::Bool(true));
        let repeats = trail.iter().filter(|seen| *seen == reference).count();
        if repeats >= RECURSIONS {
            return vec![target.as_object().map(outline).unwrap_or_default()];
        }
        let mut all = self.expand(target, &[trail, &[reference.to_owned()]].concat());
        all.iter_mut().for_each(|each| each.via.push(reference.to_owned()));
        all
    }
}

pub(super) fn list<'a>(schema: &'a Keywords, keyword: &str) -> &'a [Value] {
    schema.get(keyword).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// Roughly the memory that a copy of `value` takes.
fn weight(value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields.iter().map(|(name, one)| name.len() + weight(one)).sum(),
        _ => 0,
    };
    NODE_WEIGHT + inside
}

/// The type alone.
fn outline(schema: &Keywords) -> Alternative {
    let keywords = types(schema).map(|types| ("type".to_owned(), types)).into_iter().collect();
    Alternative { keywords, via: Vec::new() }
}

fn types(schema: &Keywords) -> Option<Value> {
    schema.get("type").map(|one| if one.is_array() { one.clone() } else { json!([one]) })
}

/// What `schema` says by itself, with one spelling for each rule.
fn own_keywords(schema: &Keywords) -> Keywords {
    let elsewhere = ["$defs", "definitions", "allOf", "anyOf", "oneOf"];
    let own = schema.iter().filter(|(keyword, _)| !elsewhere.contains(&keyword.as_str()));
    let mut own: Keywords = own.map(|(keyword, rule)| (keyword.clone(), rule.clone())).collect();
    own.extend(outline(schema).keywords);
    if let Some(only) = own.remove("const") {
        own.insert("enum".into(), json!([only]));
    }
    if own.remove("patternProperties").is_some() {
        own.remove("additionalProperties");
    }
    let tuple = match (schema.get("prefixItems"), schema.get("items")) {
        (Some(Value::Array(first)), rest) => Some((first, rest)),
        (_, Some(Value::Array(first))) => Some((first, schema.get("additionalItems"))),
        _ => None,
    };
    if let Some((first, rest)) = tuple {
        let any: Vec<_> = first.iter().chain([rest.unwrap_or(&Value::Bool(true))]).collect();
        own.insert("items".into(), json!({ "anyOf": any }));
    }
    own
}

/// Each of `left` together with each of `right`, unless that makes too many.
fn cross(left: &[Alternative], right: &[Alternative]) -> Option<Vec<Alternative>> {
    (left.len() * right.len() <= MAX_ALTERNATIVES)
        .then(|| left.iter().flat_map(|one| right.iter().map(|other| both(one, other))).collect())
}

/// Where two rules cannot be combined, the first stands.
fn both(first: &Alternative, second: &Alternative) -> Alternative {
    let mut keywords = first.keywords.clone();
    for (keyword, theirs) in &second.keywords {
        match (keyword.as_str(), keywords.get_mut(keyword), theirs) {
            (_, None, _) => drop(keywords.insert(keyword.clone(), theirs.clone())),
            ("type", Some(Value::Array(ours)), Value::Array(theirs)) => {
                let allows = |types: &[Value], one: &Value| {
                    types.contains(one) || one == "integer" && types.contains(&json!("number"))
                };
                let shared = ours.iter().filter(|one| allows(theirs, one));
                let shared = shared.chain(theirs.iter().filter(|one| allows(ours, one)));
                *ours = shared.cloned().collect();
            }
            ("required", Some(Value::Array(ours)), Value::Array(theirs)) => {
                let more: Vec<_> = theirs.iter().filter(|name| !ours.contains(name)).collect();
                ours.extend(more.into_iter().cloned());
            }
            ("properties", Some(Value::Object(ours)), Value::Object(theirs)) => {
                for (name, theirs) in theirs {
                    ours.entry(name)
                        .and_modify(|ours| *ours = json!({ "allOf": [ours.take(), theirs] }))
                        .or_insert_with(|| theirs.clone());
                }
            }
            ("items", Some(ours), _) => *ours = json!({ "allOf": [ours.take(), theirs] }),
            _ => {}
        }
    }
    Alternative { keywords, via: [&first.via[..], &second.via].concat() }
}
