//! A [`Text`] as one line of Markdown.

use crate::markdown::parse::{TAGS, parse};
use crate::markdown::text::{LINE_BREAK, Marks, Object, Style, Text};

/// Where a line will stand, which changes how it is read back.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Paragraph,
    Cell,
}

pub fn line(text: &Text, place: Place) -> String {
    // CommonMark's flanking rules cannot express every emphasis, so in doubt the parser is asked.
    let delimited = Line::of(text, place, false);
    if is_simple(text, place) || reads_back(&delimited, text, place) {
        delimited
    } else {
        Line::of(text, place, true)
    }
}

/// Whether each delimiter stands alone, with a letter on its inside or a space on its outside.
fn is_simple(text: &Text, place: Place) -> bool {
    // Further up, Unicode has characters that are both letters and symbols.
    let is_letter = |c: char| c.is_alphanumeric() && c < '\u{2000}';
    let plain = Style::default();
    let mut before = (" ", &plain);
    text.runs().chain([before]).all(|(run, style)| {
        let (last_run, last) = std::mem::replace(&mut before, (run, style));
        let is_single = match style.marks {
            Marks::BOLD | Marks::ITALIC | Marks::STRIKE => style.link.is_none(),
            marks => marks == Marks::CODE && place == Place::Paragraph,
        };
        match (last.marks == Marks::NONE, style.marks == Marks::NONE) {
            (true, true) => true,
            (true, false) => is_single && (last_run.ends_with(' ') || run.starts_with(is_letter)),
            (false, true) => run.starts_with(' ') || last_run.ends_with(is_letter),
            (false, false) => false,
        }
    })
}

fn reads_back(line: &str, text: &Text, place: Place) -> bool {
    let mut markdown = match place {
        Place::Paragraph => line.to_owned(),
        Place::Cell => format!("| {line} |\n|-|"),
    };
    for (_, style) in text.runs() {
        if let Some(Object::Footnote { label }) = style.object.as_deref() {
            markdown.push_str(&format!("\n\n[^{label}]: ."));
        }
    }
    parse(&markdown).blocks.first().is_some_and(|block| block.texts().eq([text]))
}

#[derive(Clone, Copy, PartialEq)]
enum Wrapper<'a> {
    Mark(Marks),
    Link(&'a str),
}

impl<'a> Wrapper<'a> {
    fn around(style: &'a Style) -> impl Iterator<Item = Self> {
        let marks = [Marks::INSERTED, Marks::DELETED, Marks::STRIKE, Marks::BOLD, Marks::ITALIC];
        let marks = marks.into_iter().filter(|mark| style.marks.has(*mark)).map(Self::Mark);
        style.link.as_deref().map(Self::Link).into_iter().chain(marks)
    }

    fn covers(self, style: &Style) -> bool {
        match self {
            Self::Mark(mark) => style.marks.has(mark),
            Self::Link(url) => style.link.as_deref() == Some(url),
        }
    }
}

struct Line<'a> {
    out: String,
    open: Vec<Wrapper<'a>>,
    place: Place,
    /// Whether marks are written as HTML tags.
    tagged: bool,
}

impl<'a> Line<'a> {
    fn of(text: &'a Text, place: Place, tagged: bool) -> String {
        let out = String::with_capacity(text.as_str().len() + 32);
        let mut line = Self { out, open: Vec::new(), place, tagged };
        let mut runs = text.runs();
        while let Some((run, style)) = runs.next() {
            let kept = line.open.iter().take_while(|open| open.covers(style)).count();
            line.close_to(kept);
            let mut wanted: Vec<_> =
                Wrapper::around(style).filter(|wrapper| !line.open.contains(wrapper)).collect();
            // What lasts longest goes outermost.
            while !wanted.is_empty() {
                let mut lasting = wanted.clone();
                for (_, later) in runs.clone().take(32) {
                    if lasting.len() == 1 || !lasting.iter().any(|wrapper| wrapper.covers(later)) {
                        break;
                    }
                    lasting.retain(|wrapper| wrapper.covers(later));
                }
                wanted.retain(|wrapper| *wrapper != lasting[0]);
                line.open(lasting[0]);
            }
            match style.object.as_deref() {
                Some(object) => line.object(object),
                None if style.marks.has(Marks::CODE) => line.code(run),
                None => line.escaped(run),
            }
        }
        line.close_to(0);
        line.out
    }

    fn open(&mut self, wrapper: Wrapper<'a>) {
        match wrapper {
            Wrapper::Mark(mark) => self.mark(mark, "<"),
            Wrapper::Link(_) => self.bracket("["),
        }
        self.open.push(wrapper);
    }

    fn close_to(&mut self, kept: usize) {
        for wrapper in self.open.split_off(kept).into_iter().rev() {
            match wrapper {
                Wrapper::Mark(mark) => self.mark(mark, "</"),
                Wrapper::Link(url) => self.destination(url, ""),
            }
        }
    }

    fn mark(&mut self, mark: Marks, tag_start: &str) {
        match (mark, self.tagged) {
            (Marks::BOLD, false) => self.out.push_str("**"),
            (Marks::ITALIC, false) => self.out.push('*'),
            (Marks::STRIKE, false) => self.out.push_str("~~"),
            _ => {
                let tag = TAGS.iter().find(|(_, tagged)| *tagged == mark).map_or("", |tag| tag.0);
                self.out.extend([tag_start, tag, ">"]);
            }
        }
    }

    fn object(&mut self, object: &Object) {
        let (start, label, url, title) = match object {
            Object::Footnote { label } => return self.bracket(&format!("[^{label}]")),
            Object::Image { url, alt } => ("![", alt, url, ""),
            Object::Chip { url, label } if url.starts_with(Object::SCHEME) => ("[", label, url, ""),
            Object::Chip { url, label } => ("[", label, url, Object::CHIP_TITLE),
        };
        self.bracket(start);
        self.escaped(label);
        self.destination(url, title);
    }

    /// After `!`, a link would be read as an image.
    fn bracket(&mut self, start: &str) {
        if self.out.ends_with('!') {
            self.out.insert(self.out.len() - 1, '\\');
        }
        self.out.push_str(start);
    }

    fn destination(&mut self, url: &str, title: &str) {
        let enclosed = url.is_empty() || url.contains(|c| c <= ' ' || "()\u{7f}".contains(c));
        self.out.push_str(if enclosed { "](<" } else { "](" });
        for (at, c) in url.char_indices() {
            match c {
                '\n' | '\r' => self.out.push_str(&format!("&#{};", u32::from(c))),
                '\\' | '<' | '>' | '|' | '`' => self.out.extend(['\\', c]),
                '&' if starts_entity(&url[at + 1..]) => self.out.push_str("\\&"),
                _ => self.out.push(c),
            }
        }
        self.out.push_str(if enclosed { ">" } else { "" });
        if !title.is_empty() {
            self.out.extend([" \"", title, "\""]);
        }
        self.out.push(')');
    }

    fn code(&mut self, code: &str) {
        if self.tagged {
            self.mark(Marks::CODE, "<");
            self.escaped(code);
            return self.mark(Marks::CODE, "</");
        }
        let fence = super::fence(code, 1);
        let pad = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
        let code = code.replace('|', if self.place == Place::Cell { "\\|" } else { "|" });
        self.out.extend([&fence, pad, &code, pad, &fence]);
    }

    fn escaped(&mut self, text: &str) {
        let opener = if self.out.is_empty() { block_opener(text) } else { None };
        // After a footnote reference these would make it a link or a definition.
        let joins = self.out.ends_with([']', '[']) && text.starts_with(['(', ':', '^']);
        let forced = if joins { Some(0) } else { opener };
        let (mut copied, mut at) = (0, 0);
        while let Some(&byte) = text.as_bytes().get(at) {
            if byte == LINE_BREAK as u8 {
                self.out.extend([&text[copied..at], "<br>"]);
                copied = at + 1;
            } else if !matches!(byte, b'a'..=b'z' | b' ')
                && (forced == Some(at) || is_markup(text, at))
            {
                self.out.extend([&text[copied..at], "\\"]);
                copied = at;
            }
            at += 1;
        }
        self.out.push_str(&text[copied..]);
    }
}

/// Whether the byte at `at` could mean something wherever in a line `text` stands.
fn is_markup(text: &str, at: usize) -> bool {
    match text.as_bytes()[at] {
        b'\\' | b'*' | b'`' | b'[' | b']' | b'~' | b'|' => true,
        b'_' => {
            !text[..at].ends_with(char::is_alphanumeric)
                || !text[at + 1..].starts_with(char::is_alphanumeric)
        }
        b'<' => !text[at + 1..].starts_with(' '),
        b'&' => starts_entity(&text[at + 1..]),
        _ => false,
    }
}

/// Where the character is that would make `text` a heading, a quote, a rule or a list item.
fn block_opener(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &text[digits..];
    let opens = match digits {
        0 => rest.starts_with(['#', '>', '-', '+', '=']),
        _ => rest.strip_prefix(['.', ')']).is_some_and(|rest| !rest.starts_with(char::is_numeric)),
    };
    opens.then_some(digits)
}

fn starts_entity(after_ampersand: &str) -> bool {
    let name = after_ampersand.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
    name.starts_with(';')
}
