//! Lays a result out for a person: a field to a line, and text of several lines as it is.

use serde_json::Value;

use crate::Json;
use crate::terminal::{BOLD, DIM, one_line, printable};

/// `result` as styled lines.
pub fn for_people(result: &str) -> String {
    let json = serde_json::from_str(result).unwrap_or_else(|_| Json::Scalar(result.into()));
    lines(&json).into_iter().map(|line| line + "\n").collect()
}

fn lines(json: &Json) -> Vec<String> {
    match json {
        Json::Object(fields) if !fields.is_empty() => {
            fields.iter().flat_map(|(name, value)| field(name, value)).collect()
        }
        Json::Array(items) if !items.is_empty() => items.iter().flat_map(item).collect(),
        Json::Scalar(Value::String(text)) if !text.is_empty() => {
            printable(text).lines().map(str::to_owned).collect()
        }
        Json::Scalar(value @ (Value::Bool(_) | Value::Number(_))) => vec![value.to_string()],
        empty => vec![format!("{DIM}{empty}{DIM:#}")],
    }
}

fn field(name: &str, value: &Json) -> Vec<String> {
    let label = format!("{BOLD}{}:{BOLD:#}", one_line(name));
    let nests = match value {
        Json::Object(fields) => !fields.is_empty(),
        Json::Array(items) => !items.is_empty(),
        Json::Scalar(_) => false,
    };
    match &lines(value)[..] {
        [only] if !nests => vec![format!("{label} {only}")],
        block => {
            std::iter::once(label).chain(block.iter().map(|line| format!("  {line}"))).collect()
        }
    }
}

fn item(value: &Json) -> impl Iterator<Item = String> {
    let margins = std::iter::once("-").chain(std::iter::repeat(" "));
    margins.zip(lines(value)).map(|(margin, line)| format!("{margin} {line}"))
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;

    use super::*;

    #[test]
    fn text_keeps_its_shape_and_fields_their_order() {
        let result = r#"{"subject":"cat","art":" /\\_/\\\n( o.o )\n","tags":[{"z":1,"a":[]},""]}"#;
        let expected = r#"subject: cat
art:
   /\_/\
  ( o.o )
tags:
  - z: 1
    a: []
  - ""
"#;
        assert_eq!(strip_str(&for_people(result)).to_string(), expected);
    }

    #[test]
    fn control_characters_are_spelled_out() {
        let shown = for_people(r#"{"a\n\u001b[2J":"\u001b]0;x\u0007\u009b1m\rb"}"#);
        let expected = r"a\n\u{1b}[2J: \u{1b}]0;x\u{7}\u{9b}1m\rb";
        assert_eq!(strip_str(&shown).to_string().trim_end(), expected);
    }
}
