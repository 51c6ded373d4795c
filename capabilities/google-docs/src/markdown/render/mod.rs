//! Blocks to Markdown.

mod inline;

use std::mem;

use super::block::{Alignment, Block, Content, List, Role, Shape, Table};
use super::parse::TICKED;
use super::text::{LINE_BREAK, Text};
use inline::{Place, line};

/// Writes blocks one at a time. The pieces that it returns each end between two blocks, and
/// together are the Markdown.
#[derive(Default)]
pub struct Renderer {
    /// The last block's Markdown, held back until it is known what separates it from the next.
    held: String,
    last: Option<Shape>,
    /// The open list items, outermost first.
    items: Vec<Item>,
    footnotes: String,
}

#[derive(Clone, Copy)]
struct Item {
    shape: Shape,
    number: u32,
    delimiter: char,
    marker_width: usize,
}

impl Renderer {
    pub fn block(&mut self, block: &Block) -> String {
        let shape = block.shape;
        let sibling = self.items.get(usize::from(shape.depth)).copied();
        self.items.truncate(usize::from(shape.depth));
        let counted = sibling.filter(|sibling| sibling.shape == shape);
        let counts_on = counted.is_some_and(|sibling| sibling.number + 1 == block.number);

        let mut finished = mem::take(&mut self.held);
        if shape.depth == 0 && shape.list().is_none() {
            finished.push_str(&mem::take(&mut self.footnotes));
        }
        if let Some(last) = self.last.replace(shape) {
            // Only a list that starts at 1 may follow a line of text directly.
            let may_follow = shape.list() != Some(List::Numbers) || counts_on || block.number == 1;
            let is_same_list = shape.depth > 0 || counted.is_some();
            if last.list().is_none() || shape.list().is_none() || !may_follow || !is_same_list {
                let outermost = self.items.first().map_or(shape, |item| item.shape);
                let stays_quoted = outermost.quoted && last.quoted;
                finished.push_str(if stays_quoted { ">\n" } else { "\n" });
            }
        }

        let markdown = match (&block.content, shape.role) {
            (Content::Table(cells), _) => table(cells),
            (Content::Text(text), Role::Item(list)) => {
                // Another delimiter starts another list, which is how Markdown restarts a count.
                let after_dot = counted.is_some_and(|sibling| sibling.delimiter == '.');
                let delimiter = if counted.is_some() && after_dot != counts_on { ')' } else { '.' };
                let marker = match list {
                    List::Numbers => format!("{}{delimiter} ", block.number),
                    List::Bullets | List::Tasks => "- ".to_owned(),
                };
                self.held = format!("{}{marker}{}\n", self.prefix(shape), item(text, list));
                let marker_width = marker.len();
                self.items.push(Item { shape, number: block.number, delimiter, marker_width });
                return finished;
            }
            (Content::Text(text), Role::Heading(level)) => heading(text, level),
            (Content::Text(text), Role::Code) => {
                let fence = fence(text.as_str(), 3);
                format!("{fence}\n{}\n{fence}", text.as_str().replace(LINE_BREAK, "\n"))
            }
            (Content::Text(_), Role::Rule) => "---".to_owned(),
            (Content::Text(text), _) => line(text, Place::Paragraph),
        };
        let prefix = self.prefix(shape);
        for line in markdown.split('\n') {
            self.held.extend([
                if line.is_empty() { prefix.trim_end() } else { &prefix },
                line,
                "\n",
            ]);
        }
        finished
    }

    /// Defines a footnote of the last block, as soon as no list would be cut by it.
    pub fn footnote(&mut self, label: &str, text: &Text) {
        self.footnotes.extend(["\n[^", label, "]: ", &line(text, Place::Paragraph), "\n"]);
    }

    pub fn finish(self) -> String {
        self.held + &self.footnotes
    }

    fn prefix(&self, shape: Shape) -> String {
        let indent = " ".repeat(self.items.iter().map(|item| item.marker_width).sum());
        match self.items.first() {
            Some(outermost) if outermost.shape.quoted => format!("> {indent}"),
            _ if shape.quoted => indent + "> ",
            _ => indent,
        }
    }
}

fn item(text: &Text, list: List) -> String {
    // A bare marker under a line of text would underline it as a heading.
    let words = if text.is_empty() { "&nbsp;".to_owned() } else { line(text, Place::Paragraph) };
    match (list, words.strip_prefix("\\[x\\] ")) {
        (List::Tasks, Some(rest)) if rest.starts_with(char::is_alphabetic) => {
            [TICKED, rest].concat()
        }
        (List::Tasks, _) => format!("[ ] {words}"),
        _ => words,
    }
}

fn heading(text: &Text, level: u8) -> String {
    let mut words = line(text, Place::Paragraph);
    // A closing run of `#` is not part of a heading.
    let before_hashes = words.trim_end_matches('#');
    if before_hashes.len() < words.len() && before_hashes.ends_with([' ', '\t']) {
        words.insert(before_hashes.len(), '\\');
    }
    format!("{} {words}", "#".repeat(level.into()))
}

fn table(table: &Table) -> String {
    let mut out = String::new();
    for (index, row) in table.rows.iter().enumerate() {
        out.push_str(if index == 0 { "|" } else { "\n|" });
        for cell in row {
            out.extend([" ", &line(cell, Place::Cell), " |"]);
        }
        if index == 0 {
            out.push_str("\n|");
            out.extend(table.columns.iter().map(|column| match column {
                Alignment::Start => " --- |",
                Alignment::Center => " :-: |",
                Alignment::End => " --: |",
            }));
        }
    }
    out
}

/// A run of backticks that is longer than any in `code`.
fn fence(code: &str, at_least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}
