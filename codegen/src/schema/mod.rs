//! A tool's JSON Schema: parsed, made self-contained, and checked.

mod inline;
mod lints;
mod walk;

use std::io;

use serde_json::Value;

#[cfg(feature = "emit")]
pub(crate) use lints::broken_defaults;
pub(crate) use walk::{has_inner_id, local_pointer, subschemas};

use crate::problems::Place;
use crate::source_file::SourceFile;
use crate::{Problems, json_text};

/// Past either of these, IronClaw silently leaves the tool out of the model's list.
const MOST_BYTES: usize = 64 * 1024;
const MOST_LEVELS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Input,
    Output,
}

type OpenFile<'a> = &'a mut dyn FnMut(&str) -> io::Result<SourceFile>;

pub(crate) fn parse(file: &SourceFile, problems: &mut Problems) -> Option<Value> {
    match serde_json::from_str::<Value>(file.text()) {
        Ok(mut schema) if schema.is_object() => {
            // Output must not depend on whether some crate turned on `preserve_order`.
            schema.sort_all_objects();
            return Some(schema);
        }
        Ok(_) => problems.error(file.start(), "a schema is a JSON object", "start it with `{`"),
        Err(error) => {
            let lines = file.text().split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let help = "JSON has no comments or trailing commas, and its quotes are straight";
            problems.error(file.place(at..at + 1), format!("this is not JSON: {error}"), help);
        }
    }
    None
}

/// An author's schema, and its text for a bundle. `open` gives the files that it refers to.
pub(crate) fn load(
    file: &SourceFile,
    role: Role,
    open: OpenFile,
    problems: &mut Problems,
) -> Option<(Value, String)> {
    let earlier_errors = problems.errors();
    let written = parse_valid(file, problems)?;
    let schema = inline::self_contained(file, &written, open, problems);
    if problems.errors() > earlier_errors {
        return None;
    }
    if let Err(error) = jsonschema::validator_for(&schema) {
        let help = "correct the reference or the pattern that this names";
        let at = place(file, error.instance_path().as_str());
        problems.error(at, format!("the schema does not compile: {error}"), help);
        return None;
    }
    let text = if schema == written { file.text().into() } else { json_text::pretty(&schema) };
    if text.len() > MOST_BYTES {
        let message = format!("IronClaw hides a tool whose schema is over {MOST_BYTES} bytes");
        problems.error(file.start(), message, "share repeated parts through `$defs`");
    }
    if levels(&schema) > MOST_LEVELS {
        let message = format!("IronClaw hides a tool whose schema nests over {MOST_LEVELS} levels");
        problems.error(file.start(), message, "move the inner parts to `$defs`");
    }
    lints::check(file, &schema, role, problems);
    Some((schema, text))
}

/// Parses a schema and holds it to its draft's meta-schema.
fn parse_valid(file: &SourceFile, problems: &mut Problems) -> Option<Value> {
    let schema = parse(file, problems)?;
    let Ok(meta) = jsonschema::meta::validator_for(&schema) else {
        let help = "use draft-07 or 2020-12, or leave `$schema` out for 2020-12";
        problems.error(place(file, "/$schema"), "unknown JSON Schema draft", help);
        return None;
    };
    let mut valid = true;
    for error in meta.iter_errors(&schema) {
        let pointer = error.instance_path().as_str();
        let keyword = json_text::steps(pointer).last().unwrap_or_default();
        let help = match keyword.as_str() {
            "type" => "use string, integer, number, boolean, array, object or null".to_owned(),
            _ => error.masked_with("it").to_string(),
        };
        problems.error(place(file, pointer), format!("`{keyword}` is not valid here"), help);
        valid = false;
    }
    valid.then_some(schema)
}

fn place(file: &SourceFile, pointer: &str) -> Place {
    file.place(json_text::span(file.text(), pointer))
}

fn levels(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(levels).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(levels).max().unwrap_or(0),
        _ => 0,
    }
}
