//! What a valid schema can still get wrong.

use std::collections::HashMap;

use capsmith::declaration::reserved;
use serde_json::Value;

use super::walk::{HOLD_SCHEMAS, NAME_SCHEMAS};
use super::{Role, place, subschemas};
use crate::Problems;
use crate::json_text::child_pointer;
use crate::problems::nearest;
use crate::source_file::SourceFile;

const OTHER_KEYWORDS: &[&str] = &[
    "$anchor",
    "$comment",
    "$id",
    "$ref",
    "$schema",
    "const",
    "default",
    "dependentRequired",
    "description",
    "enum",
    "examples",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "maxContains",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minContains",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "pattern",
    "required",
    "title",
    "type",
    "uniqueItems",
];

pub(super) fn check(file: &SourceFile, schema: &Value, role: Role, problems: &mut Problems) {
    for (pointer, inner) in subschemas(schema) {
        misspelt_keywords(file, &pointer, inner, problems);
        unsatisfiable(file, &pointer, inner, problems);
    }
    for pointer in broken_defaults(schema) {
        let at = place(file, &format!("{pointer}/default"));
        problems.warn(
            at,
            "this default breaks its own schema",
            "it is ignored; correct or remove it",
        );
    }
    if role == Role::Input {
        if schema.get("type").is_some_and(|kind| kind != "object") {
            let message = "a tool's input is an object";
            problems.error(place(file, "/type"), message, "write \"object\", with `properties`");
        }
        flags(file, schema, problems);
    }
}

/// The pointers of the schemas whose `default` they would themselves refuse.
pub(crate) fn broken_defaults(schema: &Value) -> Vec<String> {
    let mut found = subschemas(schema);
    found.retain(|(_, inner)| inner.get("default").is_some());
    if found.is_empty() {
        return Vec::new();
    }
    let validators = jsonschema::validator_map_for(schema).ok();
    found.retain(|(pointer, inner)| {
        let validator = validators.as_ref().and_then(|all| all.get(&format!("#{pointer}")));
        validator.is_some_and(|validator| !validator.is_valid(&inner["default"]))
    });
    found.into_iter().map(|(pointer, _)| pointer).collect()
}

fn misspelt_keywords(file: &SourceFile, pointer: &str, schema: &Value, problems: &mut Problems) {
    let known = || [HOLD_SCHEMAS, NAME_SCHEMAS, OTHER_KEYWORDS].into_iter().flatten().copied();
    for written in keys(schema).filter(|written| !known().any(|keyword| keyword == *written)) {
        if let Some(meant) = nearest(written, known()) {
            let at = place(file, &child_pointer(pointer, written));
            let message = format!("`{written}` is no keyword, so nothing enforces it");
            problems.warn(at, message, format!("did you mean `{meant}`?"));
        }
    }
}

fn unsatisfiable(file: &SourceFile, pointer: &str, schema: &Value, problems: &mut Problems) {
    if schema["additionalProperties"] != false || schema.get("patternProperties").is_some() {
        return;
    }
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    for (at, name) in required.enumerate().filter(|(_, n)| schema["properties"].get(n).is_none()) {
        let help = nearest(name, keys(&schema["properties"])).map_or_else(
            || "add it to `properties`".to_owned(),
            |meant| format!("did you mean `{meant}`?"),
        );
        let at = place(file, &format!("{pointer}/required/{at}"));
        problems.error(at, format!("`{name}` is required but not allowed"), help);
    }
}

fn flags(file: &SourceFile, schema: &Value, problems: &mut Problems) {
    let mut taken = HashMap::new();
    for property in keys(&schema["properties"]) {
        let flag = reserved::flag_name(property);
        let owner = match taken.insert(flag.clone(), property) {
            Some(other) => format!("the property `{other}`"),
            None if reserved::FLAGS.contains(&flag.as_str()) => "the command line".to_owned(),
            None => continue,
        };
        let at = place(file, &child_pointer("/properties", property));
        let help = "rename the property, or it can only be given through --json";
        problems.warn(at, format!("the flag --{flag} belongs to {owner}"), help);
    }
}

fn keys(object: &Value) -> impl Iterator<Item = &str> {
    object.as_object().into_iter().flat_map(|object| object.keys().map(String::as_str))
}
