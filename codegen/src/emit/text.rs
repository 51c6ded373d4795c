//! Puts an author's text into Rust so that it stays text.

use proc_macro2::Literal;
use serde_json::Value;
use syn::{Attribute, parse_quote};

use crate::json_text;

const DOC_WIDTH: usize = 92;

/// Doc comments, as one paragraph: rustdoc would run a fenced or indented block as a test.
pub(super) fn docs(text: &str) -> Vec<Attribute> {
    let text = text.replace(|c: char| c.is_control() || reorders_text(c), " ");
    let text = text.replace("```", r"\`\`\`").replace("~~~", r"\~\~\~");
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < DOC_WIDTH => line.extend([" ", word]),
            _ => lines.push(format!(" {word}")),
        }
    }
    lines.iter().map(|line| parse_quote!(#[doc = #line])).collect()
}

/// JSON as a raw string, with JSON's own escapes for whatever could end it or that rustc refuses.
pub(super) fn raw_json(value: &Value) -> Literal {
    let mut json = String::new();
    for c in json_text::pretty(value).replace("\"##", "\"#\\u0023").chars() {
        if reorders_text(c) {
            json.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            json.push(c);
        }
    }
    format!("r##\"{json}\"##").parse().expect("nothing in it ends the string")
}

fn reorders_text(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
