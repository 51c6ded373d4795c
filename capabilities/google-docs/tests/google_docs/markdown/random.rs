//! Random Markdown, and random changes to it.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Words, among them all that looks like Markdown.
#[rustfmt::skip]
pub const WORDS: &[&str] = &[
    "alpha", "beta", "gamma", "delta", "the", "x", "42", "é", "e\u{301}", "🚀", "👩‍👩‍👧", "🇳🇴", "日本",
    "*", "**", "_", "a_b", "`", "``", "~", "~~", "[", "]", "[x]", "[ ]", "[^1]", "(", ")", "!", "#",
    "-", "+", "1.", "2)", ">", "<", "<b>", "|", "\\", "\\|", "&", "&amp;", "&#35;", ":", "\"", ".",
    "=", "---", "http://a.b", "$", "^",
];

fn escaped(word: &str) -> String {
    word.chars()
        .map(|c| if c.is_ascii_punctuation() { format!("\\{c}") } else { c.into() })
        .collect()
}

fn piece() -> impl Strategy<Value = String> {
    let word = || prop_oneof![3 => select(&WORDS[..7]), 2 => select(WORDS)].prop_map(escaped);
    let words = move || vec(word(), 1..3).prop_map(|words| words.join(" "));
    let tags = select(&["b", "i", "s", "code"][..]);
    prop_oneof![
        8 => words(),
        4 => (vec(tags, 1..3), words()).prop_map(|(tags, words)| {
            tags.iter().fold(words, |inner, tag| format!("<{tag}>{inner}</{tag}>"))
        }),
        1 => (words(), word()).prop_map(|(a, b)| format!("<b>{a} <i>{b}</i></b>")),
        1 => (words(), select(&["a", "b_(c)", "d?e=1&f=|"][..]))
            .prop_map(|(words, path)| format!("[{words}](<https://example.com/{}>)", escaped(path))),
        1 => word().prop_map(|word| format!("{word}<br>{word}")),
        1 => (0..2).prop_map(|n| format!("![](https://example.com/{n}.png)")),
    ]
}

pub fn line() -> impl Strategy<Value = String> {
    let gap = select(&[" ", " ", " ", ""][..]);
    vec((piece(), gap), 1..5).prop_map(|pieces| {
        pieces.into_iter().map(|(piece, gap)| piece + gap).collect::<String>().trim().to_owned()
    })
}

/// A block, with its depth in a list where it has one.
#[derive(Debug, Clone)]
pub enum Part {
    Paragraph(usize, String),
    Quote(usize, String),
    Code(usize, Vec<&'static str>),
    Item(usize, &'static str, String),
    Heading(usize, String),
    Table(Vec<Vec<String>>, &'static str),
    Rule,
}

pub fn part() -> impl Strategy<Value = Part> {
    let depth = || select(&[0, 0, 0, 1, 2][..]);
    let code = select(&["let x = 1;", "\tindented", "  two", "", "```", "*a* | <b>"][..]);
    let marker = select(&["- ", "- ", "1. ", "1. ", "1) ", "- [ ] "][..]);
    let cell = || prop_oneof![1 => Just(String::new()), 4 => line()];
    let rows = (1..4usize).prop_flat_map(move |columns| vec(vec(cell(), columns), 1..4));
    prop_oneof![
        4 => (depth(), line()).prop_map(|(depth, line)| Part::Paragraph(depth, line)),
        1 => (depth(), line()).prop_map(|(depth, line)| Part::Quote(depth, line)),
        1 => (depth(), vec(code, 1..4)).prop_map(|(depth, lines)| Part::Code(depth, lines)),
        8 => (depth(), marker, line()).prop_map(|(depth, marker, line)| Part::Item(depth, marker, line)),
        2 => (1..4usize, line()).prop_map(|(level, line)| Part::Heading(level, line)),
        2 => (rows, select(&["---", ":-:", "--:"][..])).prop_map(|(rows, rule)| Part::Table(rows, rule)),
        1 => Just(Part::Rule),
    ]
}

pub fn markdown(parts: &[Part]) -> String {
    let mut out = String::new();
    let mut widths: Vec<usize> = Vec::new();
    for part in parts {
        let row = |cells: &Vec<String>| format!("| {} |", cells.join(" | "));
        let (depth, text) = match part {
            Part::Paragraph(depth, line) => (*depth, line.clone()),
            Part::Quote(depth, line) => (*depth, format!("> {line}")),
            Part::Code(depth, lines) => (*depth, format!("~~~\n{}\nend\n~~~", lines.join("\n"))),
            Part::Item(depth, marker, line) => (*depth, format!("{marker}{line}")),
            Part::Heading(level, line) => (0, format!("{} {line}", "#".repeat(*level))),
            Part::Table(rows, rule) => {
                let mut lines: Vec<_> = rows.iter().map(row).collect();
                lines.insert(1, row(&vec![(*rule).to_owned(); rows[0].len()]));
                (0, lines.join("\n"))
            }
            Part::Rule => (0, "***".to_owned()),
        };
        widths.truncate(depth);
        let indent = " ".repeat(widths.iter().sum());
        out.extend(text.split('\n').map(|line| format!("{indent}{line}\n")));
        out.push('\n');
        if let Part::Item(_, marker, _) = part {
            widths.push(if marker.starts_with('-') { 2 } else { 3 });
        }
    }
    out
}

#[derive(Debug, Clone)]
pub enum Change {
    Insert(Part),
    Remove,
    /// The first two paragraphs in a row become one, or else the first paragraph becomes two.
    Regroup,
    Move(Index),
    /// The same words in another kind of block.
    Reshape(Part),
    /// More words in a block, or another cell, row or column in a table.
    Reword(String, Index),
}

pub fn change() -> impl Strategy<Value = (Index, Change)> {
    let change = prop_oneof![
        part().prop_map(Change::Insert),
        Just(Change::Remove),
        Just(Change::Regroup),
        any::<Index>().prop_map(Change::Move),
        part().prop_map(Change::Reshape),
        (line(), any::<Index>()).prop_map(|(line, at)| Change::Reword(line, at)),
    ];
    (any::<Index>(), change)
}

pub fn apply(parts: &mut Vec<Part>, (at, change): (Index, Change)) {
    let place = at.index(parts.len().max(1));
    match change {
        Change::Insert(part) => parts.insert(at.index(parts.len() + 1), part),
        _ if parts.is_empty() => {}
        Change::Remove => _ = parts.remove(place),
        Change::Regroup => regroup(parts),
        Change::Move(to) => {
            let part = parts.remove(place);
            parts.insert(to.index(parts.len() + 1), part);
        }
        Change::Reshape(mut part) => {
            if let (Some(new), Some(old)) = (words(&mut part), words(&mut parts[place])) {
                new.clone_from(old);
            }
            parts[place] = part;
        }
        Change::Reword(line, how) => match &mut parts[place] {
            Part::Table(rows, _) => {
                let (row, column) = (at.index(rows.len()), how.index(rows[0].len()));
                match how.index(1000) % 5 {
                    0 => rows.insert(how.index(rows.len() + 1), vec![line; rows[0].len()]),
                    1 => rows.iter_mut().for_each(|cells| cells.insert(column, line.clone())),
                    2 if rows.len() > 1 => _ = rows.remove(row),
                    3 if rows[0].len() > 1 => {
                        rows.iter_mut().for_each(|cells| _ = cells.remove(column))
                    }
                    _ => rows[row][column] = line,
                }
            }
            Part::Code(_, lines) => lines.insert(how.index(lines.len()), "\tmore"),
            part => {
                if let Some(old) = words(part) {
                    *old = match how.index(3) {
                        0 => format!("{line} {old}"),
                        1 => format!("{old} {line}"),
                        _ => format!("<i>{old}</i> x"),
                    };
                }
            }
        },
    }
}

fn regroup(parts: &mut Vec<Part>) {
    let Some(at) = parts.iter().position(|part| matches!(part, Part::Paragraph(..))) else {
        return;
    };
    let Part::Paragraph(depth, line) = parts[at].clone() else { return };
    if let Some(Part::Paragraph(_, next)) = parts.get(at + 1) {
        let merged = Part::Paragraph(depth, format!("{line} {next}"));
        parts.splice(at..at + 2, [merged]);
    } else if let Some((first, second)) = line.rsplit_once(' ') {
        parts.splice(at..=at, [first, second].map(|half| Part::Paragraph(depth, half.into())));
    }
}

fn words(part: &mut Part) -> Option<&mut String> {
    match part {
        Part::Paragraph(_, line) | Part::Quote(_, line) | Part::Heading(_, line) => Some(line),
        Part::Item(_, _, line) => Some(line),
        _ => None,
    }
}
