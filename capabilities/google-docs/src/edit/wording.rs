//! Why an edit is refused, worded so that the next attempt can succeed.

use capsmith::Failure;

/// The most characters of a document that one quotation shows.
const QUOTED: usize = 80;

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
