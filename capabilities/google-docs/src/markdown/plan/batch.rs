//! The requests for one segment.
//!
//! Changes of words go first, last to first, at the indexes that were read. All else follows from
//! first to last, so that whatever lies before a request is already as it will end up.

use std::ops::Range;

use super::loss::{Irreplaceable, Irreplaceables};
use super::report::Report;
use crate::api::{ParagraphFormat, Place, Request};
use crate::markdown::look::Difference;
use crate::markdown::notice::{Notice, Notices};
use crate::markdown::text::Style;
use crate::markdown::view::View;
use crate::model::{Block, Link, Segment, SegmentKind, utf16_len};

pub struct Batch<'v, 'd> {
    pub view: &'v View<'d>,
    pub place: Place,
    pub takes_images: bool,
    pub word_changes: Vec<Vec<Request>>,
    pub requests: Vec<Request>,
    /// How far the changes so far have moved what follows them.
    pub shift: i32,
    pub notices: Notices,
    pub lost: Vec<Irreplaceable<'d>>,
    blocks: &'d [Block<'d>],
    /// The blocks that were last searched for losses, as a table is for each of its cells.
    searched: (Range<usize>, Irreplaceables<'d>),
}

impl<'v, 'd> Batch<'v, 'd> {
    pub fn new(view: &'v View<'d>, segment: &'d Segment<'d>) -> Self {
        Self {
            view,
            place: Place::of(view.tab, segment),
            takes_images: segment.kind != SegmentKind::Footnote,
            word_changes: Vec::new(),
            requests: Vec::new(),
            shift: 0,
            notices: Notices::default(),
            lost: Vec::new(),
            blocks: &segment.blocks,
            searched: Default::default(),
        }
    }

    /// Grows with every change.
    pub fn size(&self) -> usize {
        self.word_changes.len() + self.requests.len()
    }

    pub fn into_requests(mut self, report: &mut Report) -> Vec<Request> {
        report.notices.extend(self.notices);
        self.lost.iter().for_each(|lost| report.lose(lost));
        if self.word_changes.is_empty() {
            return self.requests;
        }
        let mut requests = Vec::new();
        self.word_changes.iter_mut().rev().for_each(|changes| requests.append(changes));
        requests.append(&mut self.requests);
        requests
    }

    /// Where what was read at `index`, after every change so far, is now.
    pub fn now(&self, index: u32) -> u32 {
        index.saturating_add_signed(self.shift)
    }

    /// Records that what was read at `index` is now at `now`.
    pub fn moved(&mut self, index: u32, now: u32) {
        self.shift = now as i32 - index as i32;
    }

    pub fn insert(&mut self, at: u32, text: String) {
        if !text.is_empty() {
            self.shift += utf16_len(&text) as i32;
            self.requests.push(self.place.insert(at, text));
        }
    }

    /// Deletes what was read at `indexes`.
    pub fn remove(&mut self, indexes: Range<u32>) {
        if !indexes.is_empty() {
            self.lose(indexes.clone());
            self.requests.push(self.place.delete(self.now(indexes.start)..self.now(indexes.end)));
            self.shift -= indexes.len() as i32;
        }
    }

    pub fn lose(&mut self, indexes: Range<u32>) {
        let blocks = self.blocks_over(&indexes);
        if self.searched.0 != blocks {
            self.searched =
                (blocks.clone(), Irreplaceables::of(self.view.tab, &self.blocks[blocks]));
        }
        self.lost.extend_from_slice(self.searched.1.within(indexes));
    }

    fn blocks_over(&self, indexes: &Range<u32>) -> Range<usize> {
        let first = self.blocks.partition_point(|block| block.end <= indexes.start);
        first..first + self.blocks[first..].partition_point(|block| block.start < indexes.end)
    }

    /// Whether the newline that was read just before `end` is no more than a newline.
    pub fn is_plain_newline(&self, end: u32) -> bool {
        let paragraph = &self.blocks[self.blocks_over(&(end - 1..end))];
        Irreplaceables::of(self.view.tab, paragraph).within(end - 1..end).is_empty()
    }

    pub fn style_text(&mut self, indexes: Range<u32>, want: &Style, difference: Difference) {
        // Setting a link on part of another would point all of the other at it.
        if difference.wrong_link && want.link.is_some() {
            let unlink = Difference { link: true, ..Difference::default() };
            self.style_text(indexes.clone(), &Style::default(), unlink);
        }
        let (format, fields) = difference.format(want, &self.view.tab.id);
        let is_relative = matches!(&format.link, Some(Link::Url(url)) if !url.contains(':'));
        self.notices.add_if(is_relative, Notice::RelativeLink);
        if !fields.is_empty() && !indexes.is_empty() {
            let (range, fields) = (self.place.range(indexes), fields.into());
            self.requests.push(Request::UpdateTextStyle {
                range,
                text_style: format.into(),
                fields,
            });
        }
    }

    /// Sets `fields` from `format`, and resets those of them that it leaves out.
    pub fn style_paragraphs(&mut self, indexes: Range<u32>, format: ParagraphFormat, fields: &str) {
        if !fields.is_empty() {
            let (range, paragraph_style) = (self.place.range(indexes), format.into());
            let fields = fields.into();
            self.requests.push(Request::UpdateParagraphStyle { range, paragraph_style, fields });
        }
    }

    pub fn unbullet(&mut self, indexes: Range<u32>) {
        self.requests.push(Request::DeleteParagraphBullets { range: self.place.range(indexes) });
    }
}
