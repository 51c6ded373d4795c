//! Neighbouring paragraphs as one string, with the document index of every place in it.

use std::ops::Range;

use unicode_segmentation::GraphemeCursor;

use crate::api::{Place, Request};
use crate::model::{Block, Inline, InlineKind, Link, Tab, utf16_len};

/// Paragraphs that follow each other, and the requests that have changed them so far.
///
/// Its indexes hold while nothing before it changes: send a later passage's requests first.
pub struct Passage<'d> {
    pub place: Place,
    /// What is not text stands here as [`Tab::show`] writes it.
    pub text: String,
    /// The indexes that it had when it was read.
    pub origin: Range<u32>,
    pub requests: Vec<Request>,
    pub(super) spans: Vec<Span<'d>>,
    pub(super) blocks: &'d [Block<'d>],
    /// Whether the final newline ends a segment or a cell, or comes before a table or a break.
    pub(super) closed: bool,
}

/// A stretch of the text that is one inline, or part of one, or was typed into one.
#[derive(Clone, Copy)]
pub(super) struct Span<'d> {
    /// Where it ends in the text. It starts where the one before ends.
    pub end: usize,
    pub end_index: u32,
    pub inline: &'d Inline<'d>,
    pub nature: Nature,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nature {
    Text,
    /// Text from an earlier edit, which has its inline's style and nothing else of it.
    Typed,
    /// A chip or the like: it goes whole or not at all.
    Atom,
    Masked,
}

impl<'d> Span<'d> {
    pub fn is_text(&self) -> bool {
        matches!(self.nature, Nature::Text | Nature::Typed)
    }

    pub fn link(&self) -> Option<&'d Link> {
        self.inline.style.link.as_deref().filter(|_| self.is_text())
    }
}

impl<'d> Passage<'d> {
    /// The paragraphs `siblings[which]`, where `siblings` is all of a segment's or a cell's blocks.
    pub fn new(tab: &Tab, place: Place, siblings: &'d [Block<'d>], which: Range<usize>) -> Self {
        let closed = siblings.get(which.end).and_then(Block::paragraph).is_none();
        let blocks = &siblings[which];
        let inlines = || blocks.iter().filter_map(Block::paragraph).flat_map(|p| &p.inlines);
        let mut text = String::with_capacity(inlines().map(|inline| inline.text.len()).sum());
        let mut spans = Vec::with_capacity(inlines().count());
        for inline in inlines() {
            tab.show(inline, &mut text);
            let nature = match inline.kind {
                InlineKind::Text if inline.is_masked() => Nature::Masked,
                InlineKind::Text => Nature::Text,
                _ => Nature::Atom,
            };
            spans.push(Span { end: text.len(), end_index: inline.end, inline, nature });
        }
        let origin = blocks[0].start..blocks[blocks.len() - 1].end;
        Self { place, text, origin, requests: Vec::new(), spans, blocks, closed }
    }

    /// The position among the spans of the one that holds the byte at `offset`.
    pub(super) fn span_number(&self, offset: usize) -> usize {
        self.spans.partition_point(|span| span.end <= offset)
    }

    pub(super) fn span_at(&self, offset: usize) -> Option<&Span<'d>> {
        self.spans.get(self.span_number(offset))
    }

    /// The spans that share a byte with `range`, which is not empty.
    pub(super) fn spans_in(&self, range: &Range<usize>) -> &[Span<'d>] {
        &self.spans[self.span_number(range.start)..=self.span_number(range.end - 1)]
    }

    /// The offset and the index at which the span at position `number` starts.
    fn span_start(&self, number: usize) -> (usize, u32) {
        let before = number.checked_sub(1).map(|before| &self.spans[before]);
        before.map_or((0, self.origin.start), |span| (span.end, span.end_index))
    }

    /// Whether `offset` lies between two characters as a reader sees them.
    pub fn is_grapheme_boundary(&self, offset: usize) -> bool {
        // Most text is ASCII, where only `\r\n` is more than one character.
        if let Some(&[before, after]) = self.text.as_bytes().get(offset.wrapping_sub(1)..=offset)
            && (before | after).is_ascii()
        {
            return [before, after] != *b"\r\n";
        }
        self.text.is_char_boundary(offset)
            && GraphemeCursor::new(offset, self.text.len(), true).is_boundary(&self.text, 0)
                == Ok(true)
    }

    /// Whether `offset` splits neither a grapheme nor a chip.
    pub fn is_boundary(&self, offset: usize) -> bool {
        let number = self.span_number(offset);
        let in_atom = self.spans.get(number).is_some_and(|span| span.nature == Nature::Atom);
        !(in_atom && self.span_start(number).0 < offset) && self.is_grapheme_boundary(offset)
    }

    pub(super) fn boundary_from(&self, offset: usize) -> usize {
        (offset..self.text.len()).find(|&at| self.is_boundary(at)).unwrap_or(self.text.len())
    }

    pub(super) fn boundary_until(&self, offset: usize) -> usize {
        (1..=offset).rev().find(|&at| self.is_boundary(at)).unwrap_or(0)
    }

    /// Up to `characters` of its paragraph on each side of `range`.
    pub fn context(&self, range: &Range<usize>, characters: usize) -> (&str, &str) {
        let (before, after) = (&self.text[..range.start], &self.text[range.end..]);
        let length = |side: &mut dyn Iterator<Item = char>| -> usize {
            side.take(characters).take_while(|&c| c != '\n').map(char::len_utf8).sum()
        };
        let start = before.len() - length(&mut before.chars().rev());
        (&before[start..], &after[..length(&mut after.chars())])
    }

    /// Whether both ends of `range` have an index of their own.
    pub fn has_indexes(&self, range: &Range<usize>) -> bool {
        [range.start, range.end].into_iter().all(|offset| {
            let number = self.span_number(offset);
            self.span_start(number).0 == offset || self.spans[number].is_text()
        })
    }

    pub fn indexer(&self) -> Indexer<'_, 'd> {
        Indexer { passage: self, known: (0, self.origin.start) }
    }
}

/// Turns offsets in a passage's text into document indexes, in linear time if they ascend.
pub struct Indexer<'p, 'd> {
    passage: &'p Passage<'d>,
    known: (usize, u32),
}

impl Indexer<'_, '_> {
    /// The index at `offset`; inside a chip or a masked run, the index of its start.
    pub fn index(&mut self, offset: usize) -> u32 {
        let number = self.passage.span_number(offset);
        let start = self.passage.span_start(number);
        if !self.passage.spans.get(number).is_some_and(Span::is_text) {
            return start.1;
        }
        let (from, index) =
            if (start.0..=offset).contains(&self.known.0) { self.known } else { start };
        self.known = (offset, index + utf16_len(&self.passage.text[from..offset]));
        self.known.1
    }

    /// The indexes of `range`, widened to take in all of a chip or a masked run.
    pub fn range(&mut self, range: &Range<usize>) -> Range<u32> {
        let start = self.index(range.start);
        match self.passage.span_at(range.end.saturating_sub(1)) {
            Some(last) if !last.is_text() && !range.is_empty() => start..last.end_index,
            _ => start..self.index(range.end),
        }
    }
}
