//! Finds, and checks, the place that a request's location or range names.

use std::ops::Range;

use serde_json::Value;

use crate::error::{ApiError, Result, require};
use crate::model::{BODY, Document, Ids, Kind, Role, Rope, Tab, items, string};

const OUTSIDE_PARAGRAPH: &str = "The insertion index must be inside the bounds of an existing \
    paragraph. You can still create new paragraphs by inserting newlines.";

/// One segment of one tab, open for editing.
pub struct Target<'a> {
    pub tab: &'a mut Tab,
    pub segment: String,
    pub ids: &'a mut Ids,
}

impl Document {
    /// An empty id means the first tab.
    pub(super) fn tab_position(&self, id: &Value) -> Result<usize> {
        let id = string(id);
        let position = self.tabs.iter().position(|tab| id.is_empty() || tab.id == id);
        position.ok_or_else(|| ApiError::invalid("Cannot apply request to an invalid tab ID."))
    }

    /// The tabs that a request's `tabsCriteria` selects: all of them, if it names none.
    pub(super) fn selected_tabs(&self, request: &Value) -> Result<Vec<usize>> {
        let ids = items(&request["tabsCriteria"]["tabIds"]);
        let named = ids.iter().map(|id| self.tab_position(id)).collect::<Result<Vec<_>>>()?;
        Ok((0..self.tabs.len()).filter(|tab| named.is_empty() || named.contains(tab)).collect())
    }

    pub(super) fn open(&mut self, tab: usize, segment: &str) -> Target<'_> {
        Target { tab: &mut self.tabs[tab], segment: segment.to_owned(), ids: &mut self.ids }
    }

    /// The segment named by the `tabId` and `segmentId` of `place`.
    pub(super) fn target(&mut self, place: &Value) -> Result<Target<'_>> {
        let (tab, segment) = (self.tab_position(&place["tabId"])?, string(&place["segmentId"]));
        let known = self.tabs[tab].segments.contains_key(segment);
        require(known, format_args!("Segment with ID {segment} was not found."))?;
        Ok(self.open(tab, segment))
    }

    pub(super) fn location(&mut self, location: &Value) -> Result<(Target<'_>, usize)> {
        let target = self.target(location)?;
        let index = natural(&location["index"])?;
        target.check_index(index)?;
        Ok((target, index))
    }

    /// Where a request with a `location` or an `endOfSegmentLocation` inserts.
    pub(super) fn insertion_point(&mut self, request: &Value) -> Result<(Target<'_>, usize)> {
        if let Some(end) = request.get("endOfSegmentLocation") {
            let target = self.target(end)?;
            let index = target.rope().end() - 1;
            return Ok((target, index));
        }
        require(request["location"].is_object(), "A location must be specified.")?;
        let (target, index) = self.location(&request["location"])?;
        let rope = target.rope();
        let piece = rope.at(index);
        let in_element = matches!(piece.kind, Kind::Inline(_)) && !rope.can_cut(index);
        require(piece.in_paragraph() && !in_element, OUTSIDE_PARAGRAPH)?;
        let whole = !rope.splits_grapheme(index);
        require(whole, "The insertion index cannot be within a grapheme cluster.")?;
        Ok((target, index))
    }

    pub(super) fn range(&mut self, request: &Value) -> Result<(Target<'_>, Range<usize>)> {
        let given = &request["range"];
        require(given.is_object(), "A range must be specified.")?;
        let target = self.target(given)?;
        let range = natural(&given["startIndex"])?..natural(&given["endIndex"])?;
        require(!range.is_empty(), "The range should not be empty.")?;
        target.check_start(range.start)?;
        target.check_index(range.end - 1)?;
        Ok((target, range))
    }
}

impl Target<'_> {
    pub fn role(&self) -> Role {
        self.tab.segments[&self.segment].role
    }

    pub fn rope(&self) -> &Rope {
        &self.tab.segments[&self.segment].rope
    }

    pub fn rope_mut(&mut self) -> &mut Rope {
        &mut self.tab.segments.get_mut(&self.segment).expect("a target's segment exists").rope
    }

    /// Whether `index` is in the body and in no table.
    pub fn in_page_flow(&self, index: usize) -> bool {
        self.role() == Role::Body && self.rope().depth(index) == 0
    }

    pub fn check_start(&self, start: usize) -> Result<()> {
        let past_break = self.segment != BODY || start > 0;
        require(past_break, "Cannot operate on the first section break in the document.")
    }

    fn check_index(&self, index: usize) -> Result<()> {
        let end = self.rope().end();
        require(
            index < end,
            format_args!(
                "Index {index} must be less than the end index of the referenced segment, {end}."
            ),
        )
    }
}

/// An index or a count; zero when absent.
pub fn natural(value: &Value) -> Result<usize> {
    usize::try_from(value.as_i64().unwrap_or_default())
        .map_err(|_| ApiError::invalid("Index must be greater than or equal to 0."))
}
