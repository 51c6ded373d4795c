//! What a segment holds: blocks, and the inlines of its paragraphs.

use serde::Serialize;

use super::Text;

#[derive(Debug, Default)]
pub struct Block<'a> {
    pub start: u32,
    pub end: u32,
    pub kind: BlockKind<'a>,
}

#[derive(Debug, Default)]
pub enum BlockKind<'a> {
    Paragraph(Paragraph<'a>),
    Table(Table<'a>),
    /// A table of contents, which repeats the headings' text.
    Contents(Vec<Block<'a>>),
    /// Every body opens with one.
    #[default]
    SectionBreak,
}

impl<'a> Block<'a> {
    pub fn paragraph(&self) -> Option<&Paragraph<'a>> {
        match &self.kind {
            BlockKind::Paragraph(paragraph) => Some(paragraph),
            _ => None,
        }
    }
}

/// Visits each of `blocks` in reading order, and after a table or a table of contents, all in it.
pub fn walk<'d, 'a>(blocks: &'d [Block<'a>], visit: &mut dyn FnMut(&'d Block<'a>)) {
    for block in blocks {
        visit(block);
        match &block.kind {
            BlockKind::Table(table) => table.cells().for_each(|cell| walk(&cell.blocks, visit)),
            BlockKind::Contents(blocks) => walk(blocks, visit),
            BlockKind::Paragraph(_) | BlockKind::SectionBreak => {}
        }
    }
}

#[derive(Debug, Default)]
pub struct Paragraph<'a> {
    /// The last one is text that ends in a newline.
    pub inlines: Vec<Inline<'a>>,
    /// `NORMAL_TEXT`, `TITLE`, `SUBTITLE`, or `HEADING_1` to `HEADING_6`.
    pub named_style: Text<'a>,
    pub heading_id: Text<'a>,
    /// In points.
    pub indent_start: f32,
    /// `START`, `CENTER`, `END` or `JUSTIFIED`.
    pub alignment: Text<'a>,
    pub has_space_below: bool,
    pub border_left: bool,
    pub border_bottom: bool,
    pub shaded: bool,
    /// Whether someone has suggested another style or bullet for it.
    pub has_suggested_style: bool,
    pub bullet: Option<Bullet<'a>>,
    /// The ids of the objects that float beside it.
    pub floating: Vec<Text<'a>>,
}

impl Paragraph<'_> {
    pub fn heading_level(&self) -> Option<u8> {
        self.named_style.strip_prefix("HEADING_")?.parse().ok()
    }
}

#[derive(Debug, Default)]
pub struct Bullet<'a> {
    pub list_id: Text<'a>,
    pub level: u32,
}

#[derive(Debug, Default)]
pub struct Table<'a> {
    pub rows: Vec<Row<'a>>,
    pub suggested: Suggested,
}

impl<'a> Table<'a> {
    pub fn cells(&self) -> impl Iterator<Item = &Cell<'a>> {
        self.rows.iter().flat_map(|row| &row.cells)
    }
}

#[derive(Debug, Default)]
pub struct Row<'a> {
    /// One for every column, even where a merged cell covers it.
    pub cells: Vec<Cell<'a>>,
}

#[derive(Debug, Default)]
pub struct Cell<'a> {
    /// The cell's own marker; its text starts one later.
    pub start: u32,
    pub end: u32,
    pub blocks: Vec<Block<'a>>,
    /// More than 1 only for a merged cell.
    pub row_span: u32,
    pub column_span: u32,
}

/// A run of text in one style, or one thing that is not text.
#[derive(Debug, Default)]
pub struct Inline<'a> {
    pub start: u32,
    pub end: u32,
    pub kind: InlineKind,
    /// A run's content, what a chip displays, or a footnote's number.
    pub text: Text<'a>,
    /// A person's address, a rich link's URL, or the id of an object or a footnote.
    pub target: Text<'a>,
    pub style: TextStyle<'a>,
    pub suggested: Suggested,
}

impl Inline<'_> {
    /// Whether this is a run whose text is not what the document holds, as when a host has
    /// masked a secret in it. No index inside such a run is known.
    pub fn is_masked(&self) -> bool {
        self.kind == InlineKind::Text && utf16_len(&self.text) != self.end.wrapping_sub(self.start)
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum InlineKind {
    /// Holds [`PLACEHOLDER`] wherever the API cannot show something.
    Text,
    Person,
    Date,
    RichLink,
    Dropdown,
    /// An image or a drawing.
    Object,
    FootnoteReference,
    Rule,
    PageBreak,
    ColumnBreak,
    Equation,
    /// A page number or a page count.
    AutoText,
    #[default]
    Unknown,
}

/// What Google puts in a run in place of some chips and of a code block's edges.
pub const PLACEHOLDER: char = '\u{e907}';

/// What someone has suggested, and nobody has yet accepted or rejected.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Suggested {
    pub insertion: bool,
    pub deletion: bool,
    pub style: bool,
}

impl Suggested {
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

/// `None` and empty mean inherited from the paragraph's named style.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct TextStyle<'a> {
    pub bold: Option<bool>,
    pub italic: Option<bool>,
    pub underline: Option<bool>,
    pub strikethrough: Option<bool>,
    pub font_family: Text<'a>,
    pub link: Option<Box<Link>>,
}

/// Where a link leads. It owns its text, so that a request can carry it.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Link {
    Url(String),
    TabId(String),
    Heading(Mark),
    Bookmark(Mark),
    #[default]
    #[serde(skip)]
    Unknown,
}

/// A heading or a bookmark.
#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mark {
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tab_id: String,
}

/// How many indexes `text` takes.
pub fn utf16_len(text: &str) -> u32 {
    let units = if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() };
    units as u32
}
