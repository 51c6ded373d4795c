//! Folds a union of objects into one object, because clients refuse a combinator at the root.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Keywords, Side, add_to_description, list, of_type, union};

pub(super) fn one_object(mut objects: Vec<Keywords>, side: Side) -> Keywords {
    let mut root = if objects.len() == 1 { objects.remove(0) } else { fold(&objects, side) };
    root.remove("enum");
    // OpenAI refuses an object root without it.
    root.entry("properties").or_insert_with(|| json!({}));
    root
}

fn fold(objects: &[Keywords], side: Side) -> Keywords {
    let mut root = of_type("object");
    let Some(first) = objects.first() else { return root };
    let shared =
        |(keyword, rule): &(&String, &Value)| objects.iter().all(|o| o.get(*keyword) == Some(rule));
    root.extend(first.iter().filter(shared).map(|(keyword, rule)| (keyword.clone(), rule.clone())));

    let names: BTreeSet<_> = objects.iter().filter_map(fields).flat_map(Keywords::keys).collect();
    let merged: Keywords = names
        .iter()
        .filter(|name| side == Side::Input || objects.iter().all(|object| rules_on(object, name)))
        .filter_map(|name| Some(((*name).clone(), merge_field(objects, name)?.into())))
        .collect();
    if merged.len() < names.len() {
        root.remove("additionalProperties");
    }
    root.insert("properties".into(), merged.into());

    let always = |name: &&Value| objects.iter().all(|o| list(o, "required").contains(name));
    let required: Vec<_> = list(first, "required").iter().filter(always).collect();
    if !required.is_empty() {
        root.insert("required".into(), json!(required));
    }
    let choices: Vec<_> = objects.iter().map(|object| choice(object, &required)).collect();
    if side == Side::Input && choices.iter().all(|choice| !choice.is_empty()) {
        add_to_description(&mut root, &format!("Give {}.", choices.join("; or ")));
    }
    root
}

fn fields(object: &Keywords) -> Option<&Keywords> {
    object.get("properties")?.as_object()
}

fn field<'a>(object: &'a Keywords, name: &str) -> Option<&'a Keywords> {
    fields(object)?.get(name)?.as_object()
}

/// Whether `object` either describes the field `name` or forbids it.
fn rules_on(object: &Keywords, name: &str) -> bool {
    field(object, name).is_some() || object.get("additionalProperties") == Some(&json!(false))
}

fn merge_field(objects: &[Keywords], name: &str) -> Option<Keywords> {
    union(objects.iter().filter_map(|object| field(object, name)).cloned().collect())
}

/// What a caller has to give, beyond the `common` fields, to pick this alternative.
fn choice(object: &Keywords, common: &[&Value]) -> String {
    let needs = list(object, "required").iter().filter_map(|required| {
        let name = required.as_str()?;
        match list(field(object, name)?, "enum") {
            [only] => Some(format!("`{name}` = {only}")),
            _ => (!common.contains(&required)).then(|| format!("`{name}`")),
        }
    });
    needs.collect::<Vec<_>>().join(" and ")
}
