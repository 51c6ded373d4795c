//! JSON as text: where a value stands, and a layout that people can read.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;
use serde_json::value::RawValue;

const LINE_WIDTH: usize = 100;

/// The steps of a JSON pointer, unescaped.
pub(crate) fn steps(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"))
}

pub(crate) fn child_pointer(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// Where the value at `pointer` stands in `text`, or its nearest ancestor that does.
pub(crate) fn span(text: &str, pointer: &str) -> Range<usize> {
    let mut found = text.trim();
    for step in steps(pointer) {
        let child = match serde_json::from_str::<BTreeMap<String, &RawValue>>(found) {
            Ok(fields) => fields.get(&step).copied(),
            Err(_) => serde_json::from_str::<Vec<&RawValue>>(found)
                .ok()
                .and_then(|items| items.get(step.parse::<usize>().ok()?).copied()),
        };
        let Some(child) = child else { break };
        found = child.get();
    }
    let start = found.as_ptr().addr() - text.as_ptr().addr();
    start..start + found.len()
}

/// Indented JSON in which whatever fits on a line stays on one.
pub(crate) fn pretty(value: &Value) -> String {
    indented(value, 0, 0)
}

fn indented(value: &Value, depth: usize, used: usize) -> String {
    let flat = value.to_string();
    let line = |key: String, child| {
        let lead = format!("{}{key}", "  ".repeat(depth + 1));
        let child = indented(child, depth + 1, lead.len());
        lead + &child
    };
    let (open, lines, close): (_, Vec<_>, _) = match value {
        _ if used + flat.len() < LINE_WIDTH => return flat,
        Value::Array(items) => ('[', items.iter().map(|v| line(String::new(), v)).collect(), ']'),
        Value::Object(fields) => {
            let keyed = |(key, v): (&String, _)| line(format!("{}: ", Value::from(&**key)), v);
            ('{', fields.iter().map(keyed).collect(), '}')
        }
        _ => return flat,
    };
    format!("{open}\n{}\n{}{close}", lines.join(",\n"), "  ".repeat(depth))
}
