//! Styled text, in the one form that both Markdown and a document are reduced to.

use std::ops::{BitAnd, BitOr, BitXor, Range};
use std::rc::Rc;

/// A line break inside a paragraph, as Docs stores it.
pub const LINE_BREAK: char = '\u{b}';

/// What stands in the text where an [`Object`] is.
pub const OBJECT: char = '\u{fffc}';

/// A set of the character styles that Markdown can show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Marks(u8);

impl Marks {
    pub const NONE: Self = Self(0);
    pub const BOLD: Self = Self(1);
    pub const ITALIC: Self = Self(2);
    pub const STRIKE: Self = Self(4);
    pub const CODE: Self = Self(8);
    pub const INSERTED: Self = Self(16);
    pub const DELETED: Self = Self(32);
    pub const SUGGESTED: Self = Self(16 | 32);

    /// Whether any of `marks` is in this set.
    pub fn has(self, marks: Self) -> bool {
        self.0 & marks.0 != 0
    }

    pub fn when(self, wanted: bool) -> Self {
        if wanted { self } else { Self::NONE }
    }
}

impl BitOr for Marks {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Marks {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitXor for Marks {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

/// Something in a line that is not text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Object {
    Image {
        url: String,
        alt: String,
    },
    /// A chip, a page break or anything else that shows as a link but cannot be written.
    Chip {
        url: String,
        label: String,
    },
    Footnote {
        label: String,
    },
}

impl Object {
    /// The link title that tells a chip from a link to the same address.
    pub const CHIP_TITLE: &str = "chip";
    /// Starts the address of what has none outside the document.
    pub const SCHEME: &str = "docs:";

    /// Something with no address of its own, such as a page break.
    pub fn named(kind: &str, label: &str) -> Self {
        Self::Chip { url: format!("{}{kind}", Self::SCHEME), label: label.to_owned() }
    }
}

/// Scripts that put no spaces between words are compared a character at a time.
pub fn joins_words(character: char) -> bool {
    character.is_alphanumeric()
        && !matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{20000}'..)
}

/// Whether Google could fetch an image from `url`.
pub fn is_on_the_web(url: &str) -> bool {
    url.len() <= 2000 && (url.starts_with("https://") || url.starts_with("http://"))
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Style {
    pub marks: Marks,
    pub link: Option<Rc<str>>,
    pub object: Option<Rc<Object>>,
}

impl From<Marks> for Style {
    fn from(marks: Marks) -> Self {
        Self { marks, ..Self::default() }
    }
}

/// Text in runs of one style each. Neighbouring runs differ, except that each object is a run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Text {
    string: String,
    /// Each run's end, in bytes.
    runs: Vec<(usize, Style)>,
}

impl Text {
    pub fn plain(string: &str) -> Self {
        let mut text = Self::default();
        text.push(string, &Style::default());
        text
    }

    pub fn with_capacity(bytes: usize) -> Self {
        Self { string: String::with_capacity(bytes), runs: Vec::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn is_empty(&self) -> bool {
        self.string.is_empty()
    }

    pub fn push(&mut self, piece: &str, style: &Style) {
        if piece.is_empty() {
            return;
        }
        self.string.push_str(piece);
        match self.runs.last_mut() {
            Some((end, last)) if last == style && style.object.is_none() => *end += piece.len(),
            _ => self.runs.push((self.string.len(), style.clone())),
        }
    }

    pub fn push_object(&mut self, object: Object, marks: Marks) {
        let object = Some(Rc::new(object));
        let style = Style { marks: marks & Marks::SUGGESTED, link: None, object };
        self.push(OBJECT.encode_utf8(&mut [0; 4]), &style);
    }

    pub fn runs(&self) -> impl Iterator<Item = (&str, &Style)> + Clone {
        self.runs_in(0..self.string.len())
    }

    /// The runs that overlap `bytes`, cut to it.
    pub fn runs_in(&self, bytes: Range<usize>) -> impl Iterator<Item = (&str, &Style)> + Clone {
        let first = self.runs.partition_point(|(end, _)| *end <= bytes.start);
        self.runs[first..].iter().scan(bytes.start, move |start, (end, style)| {
            let piece = *start..bytes.end.min(*end);
            *start = piece.end;
            (!piece.is_empty()).then(|| (&self.string[piece], style))
        })
    }

    /// Whether it holds an object or a suggestion, which could not be written again.
    pub fn is_precious(&self) -> bool {
        self.runs
            .iter()
            .any(|(_, style)| style.object.is_some() || style.marks.has(Marks::SUGGESTED))
    }

    /// The words alone, with each chip as its label.
    pub fn words(&self) -> String {
        self.runs()
            .map(|(piece, style)| match style.object.as_deref() {
                None => piece,
                Some(Object::Chip { label, .. }) => label,
                Some(_) => "",
            })
            .collect()
    }

    /// The white space that [`Self::settled`] takes off the start.
    pub fn margin(&self) -> &str {
        &self.string[..self.string.len() - self.string.trim_start().len()]
    }

    /// This text without what Markdown cannot show: white space at either end, and styles on white
    /// space that the words on both sides do not share.
    pub fn settled(&self) -> Self {
        let visible = self.margin().len()..self.string.trim_end().len();
        let is_settled = |(run, style): (&str, &Style)| match style.marks {
            Marks::NONE if style.link.is_none() => true,
            marks => !marks.has(Marks::CODE) && run.trim().len() == run.len(),
        };
        if visible.len() == self.string.len() && self.runs().all(is_settled) {
            return self.clone();
        }
        let mut settled = Self::with_capacity(visible.len());
        let mut spaces: Vec<(&str, &Style)> = Vec::new();
        let mut before = &Style::default();
        for (run, style) in self.runs_in(visible) {
            // A code span cannot hold a line break.
            let is_code = style.marks.has(Marks::CODE);
            let mut rest = run;
            while !rest.is_empty() {
                let (leading, words) = rest.split_at(rest.len() - rest.trim_start().len());
                let end = if is_code { words.find(LINE_BREAK) } else { None };
                let line = words[..end.unwrap_or(words.len())].trim_end();
                rest = &words[line.len()..];
                spaces.push((leading, style));
                if !line.is_empty() {
                    settled.push_spaces(&spaces, before, style);
                    settled.push(line, style);
                    spaces.clear();
                    before = style;
                }
            }
        }
        settled.runs.shrink_to_fit();
        settled
    }

    fn push_spaces(&mut self, spaces: &[(&str, &Style)], before: &Style, after: &Style) {
        let mut shared = before.marks & after.marks;
        let mut link = before.link.clone().filter(|_| before.link == after.link);
        for (space, style) in spaces.iter().filter(|(space, _)| !space.is_empty()) {
            shared = shared & style.marks;
            shared = shared ^ (shared & Marks::CODE.when(space.contains(LINE_BREAK)));
            link = link.filter(|link| Some(link) == style.link.as_ref());
        }
        let style = Style { marks: shared, link, object: None };
        for (space, _) in spaces {
            self.push(space, &style);
        }
    }
}
