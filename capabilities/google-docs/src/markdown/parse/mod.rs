//! Markdown to blocks.

mod inline;

use std::mem;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::block::{Alignment, Block, Content, List, Nesting, Role, Shape, Table};
use super::notice::Notice;
use super::text::{LINE_BREAK, Marks, Text};
use inline::Inline;
pub use inline::TAGS;

/// How a ticked task's text starts, since Google's API can neither tick a box nor see a tick.
pub const TICKED: &str = "[x] ";

const WINDOW: usize = 32 * 1024;

#[derive(Debug, Default)]
pub struct Parsed {
    pub blocks: Vec<Block>,
    pub footnotes: Vec<Footnote>,
}

#[derive(Debug)]
pub struct Footnote {
    pub label: String,
    pub text: Text,
    /// The block that spells this footnote out, for when the document has no such footnote.
    pub block: usize,
}

pub fn parse(markdown: &str) -> Parsed {
    parse_in_windows(markdown.trim_start_matches('\u{feff}'), WINDOW)
}

/// The parser's tree is several times the size of its text, which a guest has no room for. So it is
/// given a window at a time, and each starts at the last top-level block of the one before.
fn parse_in_windows(mut rest: &str, window: usize) -> Parsed {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES;
    // The definition of a link or a footnote reaches any distance.
    let window = if rest.len() > window && rest.contains("]:") { rest.len() } else { window };
    let (mut reader, mut size) = (Reader::default(), window);
    while !rest.is_empty() {
        let from = rest.ceil_char_boundary(size);
        let end = rest[from..].find('\n').map_or(rest.len(), |end| from + end + 1);
        let is_last = end == rest.len();
        let (mut held, mut held_from, mut depth) = (Vec::new(), 0, 0);
        for (event, bytes) in Parser::new_ext(&rest[..end], options).into_offset_iter() {
            if is_last {
                reader.event(event);
                continue;
            }
            if depth == 0 {
                held.drain(..).for_each(|event| reader.event(event));
                held_from = rest[..bytes.start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
            }
            depth += i32::from(matches!(event, Event::Start(_)));
            depth -= i32::from(matches!(event, Event::End(_)));
            held.push(event);
        }
        size = if held_from == 0 { size * 2 } else { window };
        rest = &rest[if is_last { end } else { held_from }..];
    }
    reader.parsed
}

#[derive(Default)]
struct Reader {
    parsed: Parsed,
    inline: Inline,
    nesting: Nesting,
    quotes: usize,
    /// The open lists, each with its next number if it has numbers.
    lists: Vec<Option<u64>>,
    /// The item that has begun and has no block yet.
    item: Option<(List, u32)>,
    table: Table,
    footnote: Option<String>,
}

impl Reader {
    fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Start(ref tag) if is_inline(tag.to_end()) => self.inline.event(event),
            Event::End(tag) if is_inline(tag) => self.inline.event(event),
            Event::End(TagEnd::FootnoteDefinition) => self.end_footnote(),
            // A footnote is one text, with a line for each of its blocks.
            Event::Start(_) | Event::End(_) | Event::Rule if self.footnote.is_some() => {
                let is_plain = matches!(event, Event::Start(Tag::Paragraph) | Event::End(_));
                self.inline.notices.add_if(!is_plain, Notice::Nesting);
                self.inline.end_line();
            }
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Rule => {
                self.end_paragraph();
                self.add(Role::Rule, Content::Text(Text::default()));
            }
            Event::TaskListMarker(ticked) => self.task(ticked),
            _ => self.inline.event(event),
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        let is_item_text = matches!(tag, Tag::Paragraph | Tag::HtmlBlock) && self.item.is_some();
        if !is_item_text {
            self.end_paragraph();
        }
        match tag {
            Tag::BlockQuote(_) => {
                self.inline.notices.add_if(self.quotes > 0, Notice::Nesting);
                self.quotes += 1;
            }
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                self.item = Some(match self.lists.last_mut() {
                    Some(Some(next)) => (List::Numbers, mem::replace(next, *next + 1) as u32),
                    _ => (List::Bullets, 0),
                });
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => {
                self.inline.notices.add_if(!language.is_empty(), Notice::CodeLanguage);
            }
            Tag::Table(columns) => self.table.columns = columns.iter().map(alignment).collect(),
            Tag::TableHead | Tag::TableRow => {
                self.table.rows.push(Vec::with_capacity(self.table.columns.len()));
            }
            Tag::FootnoteDefinition(label) => self.footnote = Some(label.to_string()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::HtmlBlock | TagEnd::Item => self.end_paragraph(),
            TagEnd::Heading(level) => {
                let text = self.inline.take().settled();
                if !text.is_empty() {
                    self.add(Role::Heading(level as u8), Content::Text(text));
                }
            }
            TagEnd::CodeBlock => {
                let text = self.inline.take();
                let code = text.as_str().strip_suffix(LINE_BREAK).unwrap_or(text.as_str());
                if !code.trim().is_empty() {
                    self.add(Role::Code, Content::Text(Text::plain(code)));
                }
            }
            TagEnd::BlockQuote(_) => self.quotes = self.quotes.saturating_sub(1),
            TagEnd::List(_) => _ = self.lists.pop(),
            TagEnd::TableCell => {
                if let Some(row) = self.table.rows.last_mut() {
                    row.push(self.inline.take().settled());
                }
            }
            TagEnd::Table => {
                let table = mem::take(&mut self.table);
                self.add(Role::Table, Content::Table(table));
            }
            _ => {}
        }
    }

    fn task(&mut self, ticked: bool) {
        match self.item {
            Some((List::Bullets, _)) => {
                self.item = Some((List::Tasks, 0));
                self.inline.notices.add_if(ticked, Notice::TickedTask);
                self.inline.push(if ticked { TICKED } else { "" }, Marks::NONE);
            }
            // An item has a number or a checkbox, never both.
            _ => {
                self.inline.notices.add(Notice::Nesting);
                self.inline.push(if ticked { TICKED } else { "[ ] " }, Marks::NONE);
            }
        }
    }

    fn end_paragraph(&mut self) {
        let text = self.inline.take().settled();
        match self.item.take() {
            Some((list, number)) => self.add(Role::Item(list), Content::Text(text)).number = number,
            None if text.is_empty() => {}
            None => _ = self.add(Role::Paragraph, Content::Text(text)),
        }
    }

    fn end_footnote(&mut self) {
        let Some(label) = self.footnote.take() else { return };
        let text = self.inline.take().settled();
        self.inline.push(&format!("[^{label}]: "), Marks::NONE);
        let mut spelled = self.inline.take();
        text.runs().for_each(|(run, style)| spelled.push(run, style));
        self.parsed.footnotes.push(Footnote { label, text, block: self.parsed.blocks.len() });
        self.inline.notices.add(Notice::FootnoteAsText);
        self.add(Role::Paragraph, Content::Text(spelled.settled()));
    }

    fn add(&mut self, role: Role, content: Content) -> &mut Block {
        let depth = self.lists.len().saturating_sub(usize::from(matches!(role, Role::Item(_))));
        let wanted = Shape { role, quoted: self.quotes > 0, depth: depth.min(255) as u8 };
        let mut block = Block::new(self.nesting.fit(wanted), content);
        block.notices = mem::take(&mut self.inline.notices);
        block.notices.add_if(block.shape != wanted, Notice::Nesting);
        self.parsed.blocks.push_mut(block)
    }
}

fn is_inline(tag: TagEnd) -> bool {
    use TagEnd::{Emphasis, Image, Link, Strikethrough, Strong};
    matches!(tag, Emphasis | Strong | Strikethrough | Link | Image)
}

fn alignment(column: &pulldown_cmark::Alignment) -> Alignment {
    match column {
        pulldown_cmark::Alignment::Center => Alignment::Center,
        pulldown_cmark::Alignment::Right => Alignment::End,
        _ => Alignment::Start,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_size_of_the_window_changes_nothing() {
        let markdown = "é *a\nb*\n| c |\n|-|\n| d |\n\ne\n===\n\n 1. f\n\n    g\n 2. h\n\n```\n\n# i\n```\n\
                        ***\n\n    j\n\n    k\n> l\nm\n\n<pre>\n\nn</pre>\r\n\r\no\r\rp\n";
        for markdown in [markdown.to_owned(), format!("[q][r]\n\n{markdown}\n[r]: https://s")] {
            let whole = parse(&markdown).blocks;
            for window in 1..markdown.len() {
                assert_eq!(parse_in_windows(&markdown, window).blocks, whole, "{window}");
            }
        }
    }
}
