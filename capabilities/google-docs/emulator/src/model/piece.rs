//! The items that a segment is a flat sequence of.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::{Object, object};

/// Short pieces keep an edit cheap however long its paragraph is.
const MAX_TEXT_BYTES: usize = 512;

#[derive(Clone)]
pub enum Kind {
    /// Never empty, and never holds a newline.
    Text(String),
    /// Ends a paragraph, and holds all of that paragraph but its elements.
    Newline(Arc<Object>),
    /// A chip, image, break or the like, under the key that the API gives it.
    Inline(String),
    SectionBreak,
    TableStart {
        merged: bool,
    },
    RowStart,
    CellStart,
    ContentsStart,
    /// Closes a table or a table of contents.
    End,
}

#[derive(Clone)]
pub struct Piece {
    pub kind: Kind,
    /// In UTF-16 code units; at least 1.
    pub width: usize,
    /// The API's object for this piece, without its content and indexes.
    pub fields: Arc<Object>,
    /// Starts a run of its own. Google splits runs on properties that the API does not show.
    pub seam: bool,
}

impl Piece {
    pub fn new(kind: Kind, fields: impl Into<Arc<Object>>) -> Self {
        let width = match &kind {
            Kind::Text(text) => utf16_len(text),
            _ => 1,
        };
        Self { kind, width, fields: fields.into(), seam: false }
    }

    /// Cuts `text` into pieces. Each newline ends a paragraph like `paragraph`.
    pub fn from_text(mut text: &str, fields: &Arc<Object>, paragraph: &Arc<Object>) -> Vec<Self> {
        let mut pieces = Vec::new();
        while !text.is_empty() {
            let head = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
            let (kind, length) = match head.find('\n').unwrap_or(head.len()) {
                0 => (Kind::Newline(paragraph.clone()), 1),
                length => (Kind::Text(head[..length].to_owned()), length),
            };
            pieces.push(Self::new(kind, fields.clone()));
            text = &text[length..];
        }
        pieces
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            Kind::Newline(_) => Some("\n"),
            _ => None,
        }
    }

    pub fn paragraph(&self) -> Option<&Arc<Object>> {
        match &self.kind {
            Kind::Newline(paragraph) => Some(paragraph),
            _ => None,
        }
    }

    pub fn in_paragraph(&self) -> bool {
        matches!(self.kind, Kind::Text(_) | Kind::Newline(_) | Kind::Inline(_))
    }

    /// Whether the next piece belongs to the same paragraph.
    pub fn continues(&self) -> bool {
        matches!(self.kind, Kind::Text(_) | Kind::Inline(_))
    }

    pub fn field(&self, key: &str) -> &Value {
        super::field(&self.fields, key)
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        Arc::make_mut(&mut self.fields).insert(key.to_owned(), value.into());
    }

    pub fn style(&self) -> Object {
        object(self.field("textStyle").clone())
    }

    pub fn link(&self) -> Option<&Value> {
        self.field("textStyle").get("link")
    }

    /// False inside a surrogate pair or a wide element.
    pub fn can_cut(&self, offset: usize) -> bool {
        offset == 0 || self.text().is_some_and(|text| self.byte_offset(text, offset).is_some())
    }

    /// The part of this piece in `range`, whose ends must pass [`Self::can_cut`].
    pub fn cut(&self, range: Range<usize>) -> Self {
        let Kind::Text(text) = &self.kind else { return self.clone() };
        let byte = |offset| self.byte_offset(text, offset).expect("a cut between characters");
        Self {
            kind: Kind::Text(text[byte(range.start)..byte(range.end)].to_owned()),
            width: range.len(),
            fields: self.fields.clone(),
            seam: self.seam && range.start == 0,
        }
    }

    fn byte_offset(&self, text: &str, offset: usize) -> Option<usize> {
        if text.len() == self.width {
            return Some(offset);
        }
        let mut units = 0;
        for (byte, character) in text.char_indices() {
            if units >= offset {
                return (units == offset).then_some(byte);
            }
            units += character.len_utf16();
        }
        (units == offset).then_some(text.len())
    }
}

pub fn utf16_len(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}
