//! `replaceAllText`, which ignores accents even when it matches case.

use std::ops::Range;

use fancy_regex::Regex;
use serde_json::{Value, json};
use unicode_normalization::char::{canonical_combining_class, decompose_canonical};

use super::content::accepted_text;
use crate::error::{ApiError, Result, require};
use crate::model::{Document, Rope, string};

/// Stands for whatever is not text. No match may hold one.
const BARRIER: &str = "\0";

pub fn replace_all(document: &mut Document, request: &Value) -> Result<Value> {
    let criteria = &request["containsText"];
    let wanted = string(&criteria["text"]);
    require(!wanted.is_empty(), "The search text must not be empty.")?;
    let replacement = accepted_text(string(&request["replaceText"]))?;
    let tabs = document.selected_tabs(request).map_err(|_| ApiError::standard(500))?;
    let match_case = criteria["matchCase"] == true;
    let (folding, pattern) = if criteria["searchByRegex"] == true {
        let flags = if match_case { "" } else { "(?i)" };
        let Ok(regex) = Regex::new(&format!("{flags}{wanted}")) else { return Ok(json!({})) };
        (Folding::None, Pattern::Regex(regex))
    } else {
        let folding = if match_case { Folding::Accents } else { Folding::AccentsAndCase };
        let mut folded = String::new();
        wanted.chars().for_each(|character| folding.push(character, &mut folded));
        (folding, Pattern::Literal(folded))
    };
    let mut changed = 0;
    for tab in tabs {
        for segment in Vec::from_iter(document.tabs[tab].segments.keys().cloned()) {
            let mut target = document.open(tab, &segment);
            let mut matches = Haystack::new(target.rope(), folding).find(&pattern);
            matches.retain(|range| {
                let rope = target.rope();
                let across_cell_paragraphs = rope.depth(range.start) > 0
                    && rope.paragraph_span(range.start).end <= range.end;
                !across_cell_paragraphs && target.check_deletion(range).is_ok()
            });
            changed += matches.len();
            for range in matches.into_iter().rev() {
                target.replace(range, &replacement)?;
            }
        }
    }
    Ok(if changed == 0 { json!({}) } else { json!({"occurrencesChanged": changed}) })
}

enum Pattern {
    Literal(String),
    Regex(Regex),
}

#[derive(Clone, Copy, PartialEq)]
enum Folding {
    None,
    Accents,
    AccentsAndCase,
}

impl Folding {
    fn push(self, character: char, folded: &mut String) {
        if self == Self::None {
            return folded.push(character);
        }
        decompose_canonical(character, |part| match part {
            _ if canonical_combining_class(part) != 0 => {}
            'ß' => folded.push_str("ss"),
            _ if self == Self::AccentsAndCase => folded.extend(part.to_lowercase()),
            _ => folded.push(part),
        });
    }
}

/// A segment's text, folded, with the way back to its indexes.
struct Haystack {
    text: String,
    marks: Vec<Mark>,
}

struct Mark {
    byte: usize,
    index: usize,
    /// Each byte up to the next mark is one index.
    ascii: bool,
}

impl Haystack {
    fn new(rope: &Rope, folding: Folding) -> Self {
        let (mut text, mut marks) = (String::new(), Vec::new());
        for (mut index, piece) in rope.pieces() {
            let content = piece.text().unwrap_or(BARRIER);
            if content.is_ascii() {
                marks.push(Mark { byte: text.len(), index, ascii: true });
                text += content;
                continue;
            }
            for character in content.chars() {
                marks.push(Mark { byte: text.len(), index, ascii: false });
                folding.push(character, &mut text);
                index += character.len_utf16();
            }
        }
        if folding == Folding::AccentsAndCase {
            text.make_ascii_lowercase();
        }
        Self { text, marks }
    }

    /// None in the middle of what one character folded to. Accents go with the letter before them.
    fn index(&self, byte: usize) -> Option<usize> {
        let mark = &self.marks[self.marks.partition_point(|mark| mark.byte <= byte) - 1];
        (mark.ascii || mark.byte == byte).then(|| mark.index + byte - mark.byte)
    }

    fn find(&self, pattern: &Pattern) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = match pattern {
            Pattern::Literal(text) => {
                self.text.match_indices(text.as_str()).map(|(at, _)| at..at + text.len()).collect()
            }
            Pattern::Regex(regex) => regex
                .find_iter(&self.text)
                .map_while(Result::ok)
                .map(|found| found.range())
                .collect(),
        };
        found.retain(|bytes| !bytes.is_empty() && !self.text[bytes.clone()].contains(BARRIER));
        found
            .iter()
            .filter_map(|bytes| Some(self.index(bytes.start)?..self.index(bytes.end)?))
            .collect()
    }
}
