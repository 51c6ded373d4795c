//! Paragraphs as one [`Text`], with the way back from each place in it to the document.

use super::View;
use crate::api::storable;
use crate::markdown::look;
use crate::markdown::text::{LINE_BREAK, Marks, Object, Style, Text, is_on_the_web};
use crate::model::{Block, Inline, InlineKind, PLACEHOLDER, utf16_len};

/// A position or a length, in the document's indexes and in a [`crate::edit::Passage`]'s bytes.
#[derive(Clone, Copy, Default)]
pub struct Measure {
    pub indexes: u32,
    pub bytes: usize,
}

impl Measure {
    pub fn of(text: &str) -> Self {
        Self { indexes: utf16_len(text), bytes: text.len() }
    }

    pub fn add(&mut self, other: Self) {
        self.indexes += other.indexes;
        self.bytes += other.bytes;
    }
}

/// How several paragraphs make one text.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// With a newline between them.
    Paragraphs,
    /// As lines, which is all that a cell or a footnote can have in Markdown.
    Lines,
    /// As lines, with every space and no style.
    Code,
}

#[derive(Default)]
pub struct Source {
    /// What Markdown shows.
    pub text: Text,
    /// The text before it was settled, and the length of what that took off its start.
    pub actual: Text,
    pub margin: usize,
    /// Where `text` starts.
    pub start: Measure,
    /// The size of each object in `text`, in order.
    pub objects: Vec<Measure>,
}

impl View<'_> {
    /// Paragraphs that follow each other, as one text.
    pub fn source(&self, blocks: &[Block], reading: Reading) -> Source {
        let code = reading == Reading::Code;
        let between = if reading == Reading::Paragraphs { '\n' } else { LINE_BREAK };
        let length = blocks.iter().map(|block| (block.end - block.start) as usize).sum();
        let mut source = Source { actual: Text::with_capacity(length), ..Source::default() };
        source.start.indexes = blocks.first().map_or(0, |block| block.start);
        for (place, block) in blocks.iter().enumerate() {
            if place > 0 {
                source.actual.push(between.encode_utf8(&mut [0; 4]), &Style::default());
            }
            let Some(paragraph) = block.paragraph() else {
                let mut words = String::new();
                self.tab.show_blocks(std::slice::from_ref(block), &mut words);
                source.object(
                    Object::named("table", &label(&words)),
                    Marks::NONE,
                    Measure::default(),
                );
                continue;
            };
            for id in &paragraph.floating {
                source.object(self.image(id, true), Marks::NONE, Measure::default());
            }
            for inline in &paragraph.inlines {
                self.inline(inline, code, &mut source);
            }
        }
        if code {
            source.text = source.actual.clone();
        } else {
            source.margin = source.actual.margin().len();
            source.start.add(Measure::of(source.actual.margin()));
            source.text = source.actual.settled();
        }
        source
    }

    fn inline(&self, inline: &Inline, code: bool, source: &mut Source) {
        let style = if code { Style::default() } else { self.style(inline) };
        if let Some(object) = self.object(inline) {
            let mut shown = String::new();
            self.tab.show(inline, &mut shown);
            let size = Measure { indexes: inline.end - inline.start, bytes: shown.len() };
            return source.object(object, style.marks, size);
        }
        let text = inline.text.strip_suffix('\n').unwrap_or(&inline.text);
        if storable(text).len() == text.len() {
            return source.actual.push(text, &style);
        }
        // Google would drop these characters if they were written again.
        for character in text.split_inclusive(|_| true) {
            let size = Measure::of(character);
            match character.starts_with(PLACEHOLDER) {
                true if code => source.start.add(size),
                true => source.object(Object::named("chip", "chip"), style.marks, size),
                false if storable(character).is_empty() => {
                    source.object(Object::named("symbol", "symbol"), style.marks, size);
                }
                false => source.actual.push(character, &style),
            }
        }
    }

    fn style(&self, inline: &Inline) -> Style {
        let style = &inline.style;
        let marks = Marks::BOLD.when(style.bold == Some(true))
            | Marks::ITALIC.when(style.italic == Some(true))
            | Marks::STRIKE.when(style.strikethrough == Some(true))
            | Marks::CODE.when(look::is_monospace(&style.font_family))
            | Marks::INSERTED.when(inline.suggested.insertion)
            | Marks::DELETED.when(inline.suggested.deletion);
        let url = style.link.as_ref().map(|link| look::url(link, &self.tab.id));
        Style { marks, link: url.filter(|url| !url.is_empty()).map(Into::into), object: None }
    }

    fn object(&self, inline: &Inline) -> Option<Object> {
        let (text, target) = (&*inline.text, &*inline.target);
        let chip = |url: String| Object::Chip {
            url,
            label: label(if text.is_empty() { target } else { text }),
        };
        Some(match inline.kind {
            InlineKind::Text => return None,
            InlineKind::Person => chip(format!("mailto:{target}")),
            InlineKind::RichLink => chip(target.to_owned()),
            InlineKind::Date => Object::named("date", &label(text)),
            InlineKind::Dropdown => Object::named("dropdown", &label(text)),
            InlineKind::Object => self.image(target, false),
            InlineKind::FootnoteReference => Object::Footnote { label: self.label(target) },
            InlineKind::Rule => Object::named("rule", "horizontal rule"),
            InlineKind::PageBreak => Object::named("page-break", "page break"),
            InlineKind::ColumnBreak => Object::named("column-break", "column break"),
            InlineKind::Equation => Object::named("equation", "equation"),
            InlineKind::AutoText => Object::named("page-number", "page number"),
            InlineKind::Unknown => Object::named("unknown", "unknown element"),
        })
    }

    /// Google's own address for an image differs on every read, so it is never shown.
    fn image(&self, id: &str, floats: bool) -> Object {
        let object = self.tab.object(id);
        let alt = object
            .map_or("", |it| if it.description.is_empty() { &it.title } else { &it.description });
        let url = match object {
            _ if floats => format!("{}floating/{id}", Object::SCHEME),
            Some(image) if is_on_the_web(&image.source_uri) => String::from(&image.source_uri),
            Some(drawing) if !drawing.is_image => format!("{}drawing/{id}", Object::SCHEME),
            _ => format!("{}image/{id}", Object::SCHEME),
        };
        Object::Image { url, alt: label(alt) }
    }
}

impl Source {
    fn object(&mut self, object: Object, marks: Marks, size: Measure) {
        self.actual.push_object(object, marks);
        self.objects.push(size);
    }
}

/// `text` on one line.
pub fn label(text: &str) -> String {
    storable(text).split_whitespace().collect::<Vec<_>>().join(" ")
}
