//! The `batchUpdate` requests that the tools send.

use std::borrow::Cow;
use std::ops;
use std::rc::Rc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{ParagraphFormat, TextFormat};
use crate::model::{Segment, Tab};

#[derive(Debug, Clone, serde::Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    /// Empty text is refused.
    InsertText {
        location: Location,
        text: String,
    },
    #[serde(rename = "insertText")]
    AppendText {
        end_of_segment_location: Location,
        text: String,
    },
    DeleteContentRange {
        range: Range,
    },
    /// A field that is named but not set is reset.
    UpdateTextStyle {
        range: Range,
        text_style: Box<TextFormat>,
        fields: Box<str>,
    },
    UpdateParagraphStyle {
        range: Range,
        paragraph_style: Box<ParagraphFormat>,
        fields: Box<str>,
    },
    /// Turns leading tabs into levels and deletes them, which moves later indexes.
    CreateParagraphBullets {
        range: Range,
        bullet_preset: Cow<'static, str>,
    },
    DeleteParagraphBullets {
        range: Range,
    },
    /// Puts a newline at the location, and the table after it.
    InsertTable {
        location: Location,
        rows: u32,
        columns: u32,
    },
    InsertTableRow {
        table_cell_location: Box<CellLocation>,
        insert_below: bool,
    },
    InsertTableColumn {
        table_cell_location: Box<CellLocation>,
        insert_right: bool,
    },
    DeleteTableRow {
        table_cell_location: Box<CellLocation>,
    },
    DeleteTableColumn {
        table_cell_location: Box<CellLocation>,
    },
    /// Google fetches the image, and refuses the whole batch if it cannot.
    InsertInlineImage {
        location: Location,
        uri: String,
    },
}

#[derive(Debug, Clone, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CellLocation {
    pub table_start_location: Location,
    pub row_index: u32,
    pub column_index: u32,
}

/// A segment of a tab. An empty id means the first tab, or the body.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place(Rc<(String, String)>);

impl Place {
    pub fn new(tab_id: &str, segment_id: &str) -> Self {
        Self(Rc::new((tab_id.to_owned(), segment_id.to_owned())))
    }

    pub fn of(tab: &Tab, segment: &Segment) -> Self {
        Self::new(&tab.id, &segment.id)
    }

    pub fn at(&self, index: u32) -> Location {
        Location { place: self.clone(), index: Some(index) }
    }

    pub fn range(&self, indexes: ops::Range<u32>) -> Range {
        Range { place: self.clone(), indexes }
    }

    pub fn insert(&self, index: u32, text: impl Into<String>) -> Request {
        Request::InsertText { location: self.at(index), text: text.into() }
    }

    /// Inserts before the segment's final newline.
    pub fn append(&self, text: String) -> Request {
        let end_of_segment_location = Location { place: self.clone(), index: None };
        Request::AppendText { end_of_segment_location, text }
    }

    pub fn delete(&self, indexes: ops::Range<u32>) -> Request {
        Request::DeleteContentRange { range: self.range(indexes) }
    }

    /// Sets what `format` sets, and leaves the rest.
    pub fn format_text(&self, indexes: ops::Range<u32>, format: TextFormat) -> Request {
        let fields = format.fields().into();
        Request::UpdateTextStyle { range: self.range(indexes), text_style: format.into(), fields }
    }

    /// Sets what `format` sets, and resets the rest.
    pub fn reset_text(&self, indexes: ops::Range<u32>, format: TextFormat) -> Request {
        let fields = TextFormat::ALL_FIELDS.into();
        Request::UpdateTextStyle { range: self.range(indexes), text_style: format.into(), fields }
    }

    /// Sets what `format` sets, and leaves the rest.
    pub fn format_paragraphs(&self, indexes: ops::Range<u32>, format: ParagraphFormat) -> Request {
        let (range, fields) = (self.range(indexes), format.fields().into());
        Request::UpdateParagraphStyle { range, paragraph_style: format.into(), fields }
    }

    fn serialize_with<S: Serializer>(
        &self,
        indexes: &[(&str, u32)],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for (key, index) in indexes {
            map.serialize_entry(*key, index)?;
        }
        let (tab_id, segment_id) = &*self.0;
        for (key, id) in [("segmentId", segment_id), ("tabId", tab_id)] {
            if !id.is_empty() {
                map.serialize_entry(key, id)?;
            }
        }
        map.end()
    }
}

#[derive(Debug, Clone)]
pub struct Location {
    place: Place,
    index: Option<u32>,
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.place.serialize_with(self.index.map(|index| ("index", index)).as_slice(), serializer)
    }
}

#[derive(Debug, Clone)]
pub struct Range {
    place: Place,
    indexes: ops::Range<u32>,
}

impl Serialize for Range {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ops::Range { start, end } = self.indexes;
        self.place.serialize_with(&[("startIndex", start), ("endIndex", end)], serializer)
    }
}

/// `text` without the characters that Google drops on insertion, `\r` among them. Measure text
/// only after this.
pub fn storable(text: &str) -> Cow<'_, str> {
    let dropped = |c| matches!(c, '\0'..='\u{8}' | '\u{c}'..='\u{1f}' | '\u{e000}'..='\u{f8ff}');
    // Bytes are several times quicker to rule out than characters.
    for byte in text.as_bytes() {
        if !matches!(byte, b' '..0xee | b'\t'..=0x0b) {
            return text.replace(dropped, "").into();
        }
    }
    text.into()
}

/// Where text goes in a cell of an empty table that was inserted at `index`.
pub fn cell_text_index(index: u32, columns: u32, row: u32, column: u32) -> u32 {
    index + 4 + row * (2 * columns + 1) + 2 * column
}

/// How many indexes an empty table adds, with the newline before it.
pub fn table_length(rows: u32, columns: u32) -> u32 {
    3 + rows * (2 * columns + 1)
}
