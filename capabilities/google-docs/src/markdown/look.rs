//! How Markdown's styles look in Docs, which has no quotes, code or rules that its API can make.

use std::ops::BitOr;

use super::block::{Alignment, List, Role, Shape};
use super::text::{Marks, Style};
use crate::api::{Border, Color, Font, ParagraphFormat, Points, Shading, TextFormat};
use crate::model::{Glyph, Link, Mark, Paragraph};

/// The indent of one level of a list, in points. A quote adds half of it.
const STEP: f32 = 36.0;

pub const INDENT_FIELDS: &str = "indentStart,indentFirstLine";

/// Every field of a paragraph's style but its direction, which belongs to the language.
pub const PARAGRAPH_FIELDS: &str = "namedStyleType,alignment,lineSpacing,spacingMode,spaceAbove,\
    spaceBelow,borderBetween,borderTop,borderBottom,borderLeft,borderRight,indentFirstLine,\
    indentStart,indentEnd,keepLinesTogether,keepWithNext,avoidWidowAndOrphan,shading,\
    pageBreakBefore";

/// The indent that `shape` needs. An item's comes with its bullet.
pub fn indent(shape: Shape) -> f32 {
    let steps = f32::from(shape.depth) + if shape.quoted { 0.5 } else { 0.0 };
    if shape.list().is_some() { 0.0 } else { steps * STEP }
}

/// How many list items `paragraph` is indented to lie within.
pub fn depth(paragraph: &Paragraph) -> u8 {
    (paragraph.indent_start / STEP) as u8
}

pub fn is_quote(paragraph: &Paragraph) -> bool {
    paragraph.border_left && !paragraph.border_bottom
}

pub fn is_monospace(family: &str) -> bool {
    const WORDS: [&str; 8] =
        ["Mono", "Code", "Courier", "Consolas", "Inconsolata", "Cousine", "Menlo", "Monaco"];
    !family.is_empty() && family.split(' ').any(|word| WORDS.contains(&word))
}

pub fn named_style(shape: Shape) -> String {
    match shape.role {
        Role::Heading(level) => format!("HEADING_{level}"),
        _ => "NORMAL_TEXT".to_owned(),
    }
}

pub fn indents(shape: Shape) -> ParagraphFormat {
    let indent = Some(indent(shape)).filter(|indent| *indent > 0.0).map(f64::from).map(Points);
    ParagraphFormat { indent_start: indent, indent_first_line: indent, ..Default::default() }
}

pub fn quote_border(shape: Shape) -> Option<Border> {
    shape.quoted.then(|| Border::solid(Color::grey(0.8), 3.0, 8.0))
}

/// What sets `shape` apart from a plain paragraph, besides a bullet.
pub fn paragraph_format(shape: Shape) -> ParagraphFormat {
    let space = (shape.role == Role::Code).then_some(Points(6.0));
    ParagraphFormat {
        named_style: matches!(shape.role, Role::Heading(_)).then(|| named_style(shape)),
        border_left: quote_border(shape),
        border_bottom: (shape.role == Role::Rule)
            .then(|| Border::solid(Color::grey(0.6), 1.0, 1.0)),
        shading: space.map(|_| Shading { background_color: Color::grey(0.95) }),
        space_above: space,
        space_below: space,
        ..indents(shape)
    }
}

pub fn aligned(alignment: Alignment) -> ParagraphFormat {
    let name = match alignment {
        Alignment::Start => "START",
        Alignment::Center => "CENTER",
        Alignment::End => "END",
    };
    ParagraphFormat { alignment: Some(name.to_owned()), ..Default::default() }
}

pub fn alignment(paragraph: &Paragraph) -> Alignment {
    match &*paragraph.alignment {
        "CENTER" => Alignment::Center,
        "END" => Alignment::End,
        _ => Alignment::Start,
    }
}

pub fn preset(list: List) -> &'static str {
    match list {
        List::Bullets => "BULLET_DISC_CIRCLE_SQUARE",
        List::Numbers => "NUMBERED_DECIMAL_ALPHA_ROMAN",
        List::Tasks => "BULLET_CHECKBOX",
    }
}

pub fn list(glyph: &Glyph) -> List {
    match &*glyph.numbering {
        _ if !glyph.symbol.is_empty() => List::Bullets,
        "" | "NONE" => List::Bullets,
        "GLYPH_TYPE_UNSPECIFIED" => List::Tasks,
        _ => List::Numbers,
    }
}

/// Whether [`preset`] would give `level` this marker again. A checkbox may have a tick, which the
/// API neither shows nor sets.
pub fn is_standard(glyph: &Glyph, level: usize) -> bool {
    match list(glyph) {
        List::Bullets => *glyph.symbol == *["●", "○", "■"][level % 3],
        List::Numbers => {
            *glyph.numbering == *["DECIMAL", "ALPHA", "ROMAN"][level % 3]
                && *glyph.format == format!("%{level}.")
                && glyph.start_number <= 1
        }
        List::Tasks => false,
    }
}

/// The parts of a text style that have to be set.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Difference {
    pub marks: Marks,
    pub link: bool,
    /// Whether the text may have a link that is not the one wanted.
    pub wrong_link: bool,
}

impl BitOr for Difference {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self {
            marks: self.marks | other.marks,
            link: self.link || other.link,
            wrong_link: self.wrong_link || other.wrong_link,
        }
    }
}

impl Difference {
    pub fn between(have: &Style, want: &Style) -> Self {
        let link = have.link != want.link;
        Self { marks: have.marks ^ want.marks, link, wrong_link: link && have.link.is_some() }
    }

    /// The format and the field mask that make these parts as in `want`, in the tab `tab_id`.
    pub fn format(self, want: &Style, tab_id: &str) -> (TextFormat, String) {
        let sets = |mark| (self.marks & want.marks).has(mark).then_some(true);
        let link = want.link.as_deref().filter(|_| self.link).map(|url| link(url, tab_id));
        let fields = [
            (self.marks.has(Marks::BOLD), "bold"),
            (self.marks.has(Marks::ITALIC), "italic"),
            (self.marks.has(Marks::STRIKE), "strikethrough"),
            (self.marks.has(Marks::CODE), "weightedFontFamily"),
            (self.link, "link"),
            (self.link && link.is_none(), "underline,foregroundColor"),
        ];
        let fields: Vec<_> = fields.iter().filter(|field| field.0).map(|field| field.1).collect();
        let format = TextFormat {
            bold: sets(Marks::BOLD),
            italic: sets(Marks::ITALIC),
            strikethrough: sets(Marks::STRIKE),
            font: sets(Marks::CODE).map(|_| Font { family: "Roboto Mono".to_owned() }),
            link,
            ..Default::default()
        };
        (format, fields.join(","))
    }
}

/// Where `link` leads from the tab `tab_id`, spelled as the end of a Docs address is.
pub fn url(link: &Link, tab_id: &str) -> String {
    let (kind, mark) = match link {
        Link::Url(url) => return url.clone(),
        Link::TabId(tab) => return format!("?tab={tab}"),
        Link::Unknown => return String::new(),
        Link::Heading(mark) => ("heading", mark),
        Link::Bookmark(mark) => ("bookmark", mark),
    };
    match &*mark.tab_id {
        tab if tab.is_empty() || tab == tab_id => format!("#{kind}={}", mark.id),
        tab => format!("?tab={tab}#{kind}={}", mark.id),
    }
}

/// The reverse of [`url`].
pub fn link(url: &str, tab_id: &str) -> Link {
    let (query, fragment) = url.split_once('#').unwrap_or((url, ""));
    let tab = query.strip_prefix("?tab=").or(query.is_empty().then_some(tab_id));
    let mark = |id: &str, tab: &str| Mark { id: id.to_owned(), tab_id: tab.to_owned() };
    match (tab, fragment.split_once('=')) {
        (Some(tab), Some(("heading", id))) => Link::Heading(mark(id, tab)),
        (Some(tab), Some(("bookmark", id))) => Link::Bookmark(mark(id, tab)),
        (Some(tab), None) if !query.is_empty() => Link::TabId(tab.to_owned()),
        _ => Link::Url(url.to_owned()),
    }
}
