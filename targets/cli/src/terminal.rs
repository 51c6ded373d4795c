//! Makes other people's text safe to show: a document or a bundle must not drive the terminal.

use std::fmt::Display;

use clap::builder::styling::{AnsiColor, Style};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();

/// `text` with every control character but newline and tab spelled out, as in `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.replace("\r\n", "\n").chars() {
        if letter.is_control() && !matches!(letter, '\n' | '\t') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// [`printable`], for text that must not add lines of its own.
pub fn one_line(text: impl Display) -> String {
    printable(&text.to_string()).replace('\n', "\\n")
}

/// The first sentence of a description.
pub fn summary(description: &str) -> String {
    let line = description.trim().lines().next().unwrap_or_default();
    let starts_sentence = |at: &usize| line[at + 2..].starts_with(char::is_uppercase);
    let end = line.match_indices(". ").map(|(at, _)| at).find(starts_sentence);
    printable(line[..end.unwrap_or(line.len())].trim_end_matches('.'))
}
