//! What anchored edits mean, worked out on plain strings. The fuzz targets use this file too.

use serde_json::{Value, json};
use unicode_segmentation::UnicodeSegmentation;

use crate::blocks::{PERSON, paragraph, person, plain, styled, table_of};

/// Stands for a chip in the plain strings.
pub const CHIP: &str = "§";
pub const TYPED: &[&str] = &[
    "a", "b", "A", "ab", "abab", " ", "\n", "é", "É", "\u{301}", "🚀", "👍🏽", "👩", "\u{200d}", "🇳",
    "🇿", "東",
];

#[derive(Debug)]
pub struct RandomEdit {
    /// Which string the anchor is quoted from, where, and for how many graphemes.
    pub quoted: (usize, usize, usize),
    pub replace: String,
    /// Whether the anchor is repeated before, or after, the replacement.
    pub keeps: Option<bool>,
    pub replace_all: bool,
    pub match_case: bool,
}

/// Paragraphs that hold `parts`, each in one of three styles.
fn paragraphs(parts: &[(&str, usize)]) -> Vec<Value> {
    let styles =
        [json!({}), json!({"bold": true}), json!({"link": {"url": "https://example.com"}})];
    let element = |&(text, style): &(&str, usize)| match text {
        CHIP => person(),
        "\n" => plain(text),
        _ => styled(text, styles[style].clone()),
    };
    let parts = [parts, &[("\n", 0)]].concat();
    let lines = parts.split_inclusive(|(text, _)| *text == "\n");
    lines.map(|line| paragraph(line.iter().map(element).collect())).collect()
}

/// A body with a table of two cells between paragraphs, and the plain string of each of the four.
pub fn document(parts: &[Vec<(&str, usize)>; 4]) -> (Vec<Value>, [String; 4]) {
    let [before, left, right, after] = parts.each_ref().map(|parts| paragraphs(parts));
    let blocks = [before, vec![table_of(vec![vec![left, right]])], after].concat();
    (blocks, parts.each_ref().map(|parts| parts.iter().map(|part| part.0).collect()))
}

/// Replaces whole graphemes from left to right, and counts the replacements.
fn replace_plainly(text: &mut String, find: &str, replace: &str, match_case: bool) -> usize {
    let fold = |text: &str| if match_case { text.to_owned() } else { text.to_lowercase() };
    let graphemes: Vec<_> = text.graphemes(true).collect();
    let (mut out, mut at, mut count) = (String::new(), 0, 0);
    while at < graphemes.len() {
        // A match has no more graphemes than the anchor has bytes.
        let end = (at + 1..=graphemes.len())
            .take(find.len())
            .find(|&end| fold(&graphemes[at..end].concat()) == fold(find));
        out.push_str(if end.is_some() { replace } else { graphemes[at] });
        count += usize::from(end.is_some());
        at = end.unwrap_or(at + 1);
    }
    *text = out;
    count
}

/// The params for `edits`, and how many places they change, or `None` if one is ambiguous.
pub fn apply_plainly(texts: &mut [String], edits: &[RandomEdit]) -> (Vec<Value>, Option<usize>) {
    let (mut params, mut changed) = (Vec::new(), 0);
    for RandomEdit { quoted: (which, start, length), replace, keeps, replace_all, match_case } in
        edits
    {
        let graphemes: Vec<_> = texts[which % texts.len()].graphemes(true).collect();
        let start = start % graphemes.len().max(1);
        let find: String = graphemes.into_iter().skip(start).take(*length).collect();
        // An anchor that ends in a newline could match a cell's own, which has to stay.
        if find.is_empty() || find.ends_with('\n') {
            continue;
        }
        let replace = match keeps.filter(|_| !find.contains(CHIP)) {
            Some(true) => format!("{find}{replace}"),
            Some(false) => format!("{replace}{find}"),
            None => replace.clone(),
        };
        let anchor = find.replace(CHIP, PERSON);
        params.push(json!({"find": anchor, "replace": replace, "replace_all": replace_all, "match_case": match_case}));
        let count: usize =
            texts.iter_mut().map(|text| replace_plainly(text, &find, &replace, *match_case)).sum();
        if count > 1 && !replace_all {
            return (params, None);
        }
        changed += count;
    }
    (params, Some(changed))
}
