//! A document as every tool sees it. Its text borrows from Google's reply.
//!
//! Indexes count UTF-16 code units, apart in each segment, and ends are exclusive. A field that
//! the read's [`Detail`](crate::api::Detail) left out holds its default.

mod content;
pub(crate) mod fields;
mod piece;
mod read;
mod shown;

pub use content::*;
pub use fields::Text;
pub use piece::{OPAQUE, Piece, pieces};

#[derive(Debug, Default)]
pub struct Document<'a> {
    pub title: Text<'a>,
    /// Empty for someone who may not edit.
    pub revision_id: Text<'a>,
    /// In reading order, each child after its parent. Never empty.
    pub tabs: Vec<Tab<'a>>,
}

#[derive(Debug, Default)]
pub struct Tab<'a> {
    /// Empty when the reply came without tabs.
    pub id: Text<'a>,
    pub title: Text<'a>,
    /// 0 for a tab without a parent.
    pub depth: u32,
    pub body: Segment<'a>,
    /// Headers, then footers, then footnotes.
    pub margins: Vec<Segment<'a>>,
    pub named_ranges: Vec<NamedRange<'a>>,
    lists: Resources<'a>,
    objects: Resources<'a>,
}

impl<'a> Tab<'a> {
    /// The body, then the margins.
    pub fn segments(&self) -> impl Iterator<Item = &Segment<'a>> {
        std::iter::once(&self.body).chain(&self.margins)
    }

    /// The segment with this id; the body's is empty.
    pub fn segment(&self, id: &str) -> Option<&Segment<'a>> {
        self.segments().find(|segment| *segment.id == *id)
    }

    /// How the list that `bullet` belongs to marks its level.
    pub fn glyph(&self, bullet: &Bullet) -> Option<&Glyph<'a>> {
        self.lists.get(&bullet.list_id)?.levels.get(bullet.level as usize)
    }

    /// The image or drawing, inline or floating, with this id.
    pub fn object(&self, id: &str) -> Option<&Object<'a>> {
        Some(&self.objects.get(id)?.object)
    }
}

/// A stretch of a tab with indexes of its own.
#[derive(Debug, Default)]
pub struct Segment<'a> {
    pub kind: SegmentKind,
    /// Empty for a body.
    pub id: Text<'a>,
    pub blocks: Vec<Block<'a>>,
}

impl Segment<'_> {
    pub fn end(&self) -> u32 {
        self.blocks.last().map_or(0, |block| block.end)
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum SegmentKind {
    #[default]
    Body,
    Header,
    Footer,
    Footnote,
}

impl SegmentKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Body => "body",
            Self::Header => "header",
            Self::Footer => "footer",
            Self::Footnote => "footnote",
        }
    }
}

#[derive(Debug, Default)]
pub struct NamedRange<'a> {
    pub id: Text<'a>,
    pub name: Text<'a>,
    pub ranges: Vec<Extent<'a>>,
}

/// One of the stretches that a [`NamedRange`] covers.
#[derive(Debug, Default)]
pub struct Extent<'a> {
    pub start: u32,
    pub end: u32,
    pub segment_id: Text<'a>,
}

/// Lists or objects in the order of their ids; a map's code would cost the guest more.
#[derive(Debug, Default)]
struct Resources<'a>(Vec<(Text<'a>, Box<Resource<'a>>)>);

impl<'a> Resources<'a> {
    fn position(&self, id: &str) -> usize {
        self.0.partition_point(|(other, _)| **other < *id)
    }

    fn get(&self, id: &str) -> Option<&Resource<'a>> {
        let (found, resource) = self.0.get(self.position(id))?;
        (**found == *id).then_some(&**resource)
    }

    fn add(&mut self, id: Text<'a>) -> &mut Resource<'a> {
        let position = self.position(&id);
        &mut self.0.insert_mut(position, (id, Box::default())).1
    }
}

/// A list or an object.
#[derive(Debug, Default)]
struct Resource<'a> {
    levels: Vec<Glyph<'a>>,
    object: Object<'a>,
}

/// The marker of one level of a list.
#[derive(Debug, Default)]
pub struct Glyph<'a> {
    /// `DECIMAL`, `ALPHA`, `ROMAN` and so on. A checkbox has `GLYPH_TYPE_UNSPECIFIED` and no symbol.
    pub numbering: Text<'a>,
    /// The bullet of an unordered level.
    pub symbol: Text<'a>,
    /// Where the numbers go, such as `%0.` or `%0.%1)`.
    pub format: Text<'a>,
    pub start_number: u32,
}

/// An image or a drawing.
#[derive(Debug, Default)]
pub struct Object<'a> {
    pub is_image: bool,
    pub title: Text<'a>,
    pub description: Text<'a>,
    /// Where the image was inserted from, if from a URL.
    pub source_uri: Text<'a>,
    /// Differs on every read, and lasts about half an hour.
    pub content_uri: Text<'a>,
}
