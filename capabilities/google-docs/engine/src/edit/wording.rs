//! Why an edit is refused, worded so that the next attempt can succeed.

use std::fmt::Write;
use std::ops::Range;

use capsmith::Failure;

use super::search::Candidate;

/// The most characters of a document that one quotation shows.
const QUOTED: usize = 150;

/// `text` as a JSON string, so that it can be pasted into the next call; cut if it is long.
pub fn quote(text: &str) -> String {
    let end = text.char_indices().nth(QUOTED).map_or(text.len(), |(end, _)| end);
    let quoted = serde_json::to_string(&text[..end]).expect("a string is JSON");
    if end < text.len() { quoted + "..." } else { quoted }
}

pub fn masked() -> Failure {
    let message = "The host has masked a secret in that text, so its indexes are unknown. \
                   Nothing was written.";
    Failure::operation("masked_text", message)
}

pub fn fixed_newline() -> Failure {
    let message = "Google Docs keeps the newline that ends a body, header, footer, footnote or \
                   cell, and the one before a table or a section break. Leave it out.";
    Failure::input("protected_newline", message)
}

pub fn loss(what: &str, removed: &str) -> Failure {
    let message = format!(
        "Removing {} would lose {what}. Edit the text on each side of it separately, or set allow_loss.",
        quote(removed)
    );
    Failure::input("would_lose_content", message)
}

pub(super) fn missing(anchor: &str, nearest: Option<String>) -> Failure {
    let hint = match nearest {
        Some(nearest) if nearest.contains(anchor) => {
            "An earlier edit changed it, or it is only part of a chip or a character, or in a \
             table of contents."
                .to_owned()
        }
        Some(nearest) => format!("The nearest text is {}.", quote(&nearest)),
        None => "Nothing in the document resembles it.".to_owned(),
    };
    Failure::input("anchor_not_found", format!("{} was not found. {hint}", quote(anchor)))
}

pub(super) fn ambiguous(
    anchor: &str,
    count: usize,
    places: &mut dyn Iterator<Item = (&Candidate, &Range<usize>)>,
    several_tabs: bool,
) -> Failure {
    let anchor: String = anchor.chars().take(40).collect();
    let mut message = format!(
        "{} occurs {count} times. Quote more of the text around it, or set replace_all. It is",
        quote(&anchor)
    );
    for (Candidate { tab, segment, passage, .. }, range) in places.take(4) {
        let (before, after) = passage.context(range, 20);
        let _ = write!(message, " in the {}", segment.kind.as_str());
        if several_tabs {
            let _ = write!(message, " of tab {}", &*tab.id);
        }
        let index = passage.indexer().index(range.start);
        let middle = if range.len() > 30 { "..." } else { &passage.text[range.clone()] };
        let _ = write!(message, " at {index}: {};", quote(&[before, middle, after].concat()));
    }
    message.pop();
    message.push_str(if count > 4 { "; and elsewhere." } else { "." });
    Failure::input("ambiguous_anchor", message)
}

pub(super) fn too_much(places: usize, most_places: usize, most_characters: usize) -> Failure {
    let message = format!(
        "That is {places} replacements. One call makes at most {most_places}, and inserts at most \
         {most_characters} characters. Use a longer anchor or a tab_id, or replaceAllText in batch_update."
    );
    Failure::input("too_many_replacements", message)
}

/// Says which of several edits a failure is about.
pub(super) fn numbered(failure: Failure, number: usize, edits: usize) -> Failure {
    if edits == 1 {
        return failure;
    }
    let message = format!("edits[{number}], so none was written: {}", failure.message());
    Failure::new(failure.kind(), failure.code(), message)
}
