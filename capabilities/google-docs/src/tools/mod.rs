//! The handlers, and the conversions between their schemas and the model.

mod batch_update;
mod delete_content;
mod document;
mod find_text;
mod format;
mod insert_text;
mod inspect_document;
mod read_content;
mod tables;
mod text_edits;
mod verify_document;

use std::ops::Range;

use capsmith::Failure;

use crate::api::{Client, Detail, Scope};
use crate::digest::Digest;
use crate::model::{self, Segment};
use crate::{SegmentKind, TabName};

/// The `other_tabs` of a result.
pub(crate) fn other_tabs(scope: Scope) -> Option<Vec<TabName>> {
    let name = |tab: &model::Tab| TabName { tab_id: (&tab.id).into(), title: (&tab.title).into() };
    Some(scope.other_tabs().map(name).collect::<Vec<_>>()).filter(|tabs| !tabs.is_empty())
}

fn unless_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

fn segment_kind(segment: &Segment) -> SegmentKind {
    match segment.kind {
        model::SegmentKind::Body => SegmentKind::Body,
        model::SegmentKind::Header => SegmentKind::Header,
        model::SegmentKind::Footer => SegmentKind::Footer,
        model::SegmentKind::Footnote => SegmentKind::Footnote,
    }
}

fn invalid_index(message: impl Into<String>) -> Failure {
    Failure::input("invalid_index", message)
}

fn index(value: i64) -> Option<u32> {
    i32::try_from(value).ok()?.try_into().ok()
}

/// An `index` param, where `None` is the end.
fn insertion_index(value: i64) -> Result<Option<u32>, Failure> {
    match index(value) {
        None if value != -1 => Err(invalid_index(format!(
            "index must be a place in the document, or -1 for its end, not {value}."
        ))),
        index => Ok(index),
    }
}

fn index_range(start: i64, end: i64) -> Result<Range<u32>, Failure> {
    let range = index(start).zip(index(end)).map(|(start, end)| start..end);
    range.filter(|range| !range.is_empty()).ok_or_else(|| {
        invalid_index(format!(
            "{start} to {end} is no range: start_index must be 0 or more, and less than end_index."
        ))
    })
}

/// Keeps a caller's index from being used again after someone else's edit has moved it.
#[derive(Default)]
struct IndexGuard(Option<Digest>);

impl IndexGuard {
    fn check(&mut self, segment: &Segment, index: u32) -> Result<(), Failure> {
        let now = segment.digest_before(index);
        if *self.0.get_or_insert(now) == now {
            return Ok(());
        }
        let message = "Someone else has just changed the text at or before that index. Nothing \
                       was written; get the index again.";
        Err(Failure::operation("edit_conflict", message))
    }
}

/// Reads the document back after a write, and says why if it is not as expected. The write has
/// landed, so nothing here is a failure of the call.
fn read_back(client: &Client, detail: Detail, is_right: &dyn Fn(Scope) -> bool) -> Option<String> {
    let reason = match client.read(detail, |scope| Ok(is_right(scope))) {
        Ok(true) => return None,
        Ok(false) => "it read back differently; someone may have edited it since".to_owned(),
        Err(failure) => format!("it could not be read back: {}", failure.message()),
    };
    Some(format!("The document was written, but {reason}"))
}
