//! What lies between two indexes.

use std::ops::Range;

use super::{Block, Inline, InlineKind, Segment, walk};
use crate::digest::Digest;

/// Stands for one index that holds no text.
pub const OPAQUE: char = '\u{fffc}';

/// The part of an inline that lies within a range.
pub struct Piece<'d> {
    pub inline: &'d Inline<'d>,
    pub indexes: Range<u32>,
    /// `None` for what is not text, for a masked run, and for a cut through a surrogate pair.
    pub text: Option<&'d str>,
}

impl Piece<'_> {
    pub fn is_whole(&self) -> bool {
        self.indexes == (self.inline.start..self.inline.end)
    }
}

/// Visits, in order, each piece of `blocks` that lies within `range`.
pub fn pieces<'d>(blocks: &'d [Block<'d>], range: &Range<u32>, visit: &mut dyn FnMut(Piece<'d>)) {
    let first = blocks.partition_point(|block| block.end <= range.start);
    let count = blocks[first..].partition_point(|block| block.start < range.end);
    walk(&blocks[first..first + count], &mut |block| {
        for inline in block.paragraph().map_or(&[][..], |paragraph| &paragraph.inlines) {
            let indexes = inline.start.max(range.start)..inline.end.min(range.end);
            if !indexes.is_empty() {
                visit(Piece { inline, text: cut(inline, &indexes), indexes });
            }
        }
    });
}

fn cut<'d>(inline: &'d Inline, indexes: &Range<u32>) -> Option<&'d str> {
    if inline.kind != InlineKind::Text || inline.is_masked() {
        return None;
    }
    let text = &*inline.text;
    let offset = |wanted: u32| {
        if wanted == inline.end {
            return Some(text.len());
        }
        let mut index = inline.start;
        text.char_indices().find_map(|(offset, c)| {
            let here = index;
            index += c.len_utf16() as u32;
            (here == wanted).then_some(offset)
        })
    };
    Some(&text[offset(indexes.start)?..offset(indexes.end)?])
}

impl Segment<'_> {
    /// Stays the same for as long as each index before `index` means the same place.
    pub fn digest_before(&self, index: u32) -> Digest {
        let mut digest = Digest::default();
        pieces(&self.blocks, &(0..index), &mut |piece| {
            digest.add(piece.text.unwrap_or_default().as_bytes());
            if piece.text.is_none_or(|text| text.ends_with('\n')) {
                digest.add(&piece.indexes.end.to_le_bytes());
            }
        });
        digest
    }
}
