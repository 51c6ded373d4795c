//! Paragraphs, characters and tables, as read off a flat sequence of pieces.

use std::ops::Range;
use std::sync::Arc;

use unicode_segmentation::GraphemeCursor;

use super::{Kind, Object, Piece, Rope};

impl Rope {
    /// The paragraph that holds `index`, newline included.
    pub fn paragraph_span(&self, index: usize) -> Range<usize> {
        let (before, _) = self.locate(index);
        let start = match before.boundaries {
            0 => None,
            count => self.seek(0, |sum| sum.boundaries >= count),
        };
        start.map_or(0, |boundary| boundary + 1)..self.newline_from(index) + 1
    }

    fn newline_from(&self, index: usize) -> usize {
        self.seek(index, |sum| sum.boundaries > 0).expect("a segment ends in a newline")
    }

    /// The style, bullet and other fields of the paragraph that holds `index`.
    pub fn paragraph(&self, index: usize) -> &Arc<Object> {
        self.at(self.newline_from(index)).paragraph().expect("an index inside a paragraph")
    }

    pub fn paragraph_mut(&mut self, index: usize) -> &mut Object {
        let newline = self.newline_from(index);
        match &mut self.at_mut(newline).kind {
            Kind::Newline(paragraph) => Arc::make_mut(paragraph),
            _ => unreachable!("an index inside a paragraph"),
        }
    }

    /// Every paragraph that overlaps `range`, those in table cells too.
    pub fn paragraphs(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut found, mut index) = (Vec::new(), range.start);
        while index < range.end {
            if self.at(index).in_paragraph() {
                let span = self.paragraph_span(index);
                index = span.end;
                found.push(span);
            } else {
                index += 1;
            }
        }
        found
    }

    /// The piece just before `index`, unless a paragraph starts there.
    pub fn preceding(&self, index: usize) -> Option<&Piece> {
        Some(self.at(index.checked_sub(1)?)).filter(|piece| piece.continues())
    }

    /// How many tables, or tables of contents, enclose `index`.
    pub fn depth(&self, index: usize) -> isize {
        self.locate(index).0.depth
    }

    /// The start of the `n`th row or cell from `from` on, or else the table's closing marker.
    pub fn slot(&self, from: usize, n: usize) -> Option<usize> {
        self.seek(from, |sum| sum.lowest < 0 || sum.slots > n)
    }

    pub fn can_cut(&self, index: usize) -> bool {
        index == self.end() || {
            let (before, piece) = self.locate(index);
            piece.can_cut(index - before.width)
        }
    }

    /// The least range that holds `range` and splits no surrogate pair or wide element.
    pub fn widen(&self, mut range: Range<usize>) -> Range<usize> {
        while !self.can_cut(range.start) {
            range.start -= 1;
        }
        while !self.can_cut(range.end) {
            range.end += 1;
        }
        range
    }

    pub fn splits_grapheme(&self, index: usize) -> bool {
        if !self.can_cut(index) {
            return true;
        }
        let text = |range| -> String {
            let pieces = self.slice(self.widen(range));
            pieces.iter().map(|piece| piece.text().unwrap_or("\n")).collect()
        };
        // No rule of UAX 29 looks back past an ASCII character, and only an unbroken row of 256
        // flags would need more than the longest reach.
        let mut context = String::new();
        for reach in [1, 16, 128, 1024] {
            context = text(index.saturating_sub(reach)..index);
            if context.bytes().any(|byte| byte.is_ascii()) {
                break;
            }
        }
        let offset = context.len();
        context += &text(index..index + 1);
        GraphemeCursor::new(offset, context.len(), true).is_boundary(&context, 0) == Ok(false)
    }
}
