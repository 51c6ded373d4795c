//! Inserting and deleting, and what that does to paragraphs, named ranges and attached objects.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::target::Target;
use crate::error::{ApiError, Result, require};
use crate::model::{Document, Kind, Object, Piece, child, defaults, field, items, string};

/// Twenty times what Google holds. Its own limit is not enforced, since its error is unknown.
const MAX_SEGMENT_WIDTH: usize = 20_000_000;

const POSITIONED: &str = "positionedObjectIds";

pub fn insert_text(document: &mut Document, request: &Value) -> Result<()> {
    let text = string(&request["text"]);
    require(!text.is_empty(), "Insert text requests must specify text to insert.")?;
    let (mut target, index) = document.insertion_point(request)?;
    let pieces = target.text_pieces(index, &accepted_text(text)?, target.style_at(index));
    target.insert(index, pieces)
}

pub fn delete_range(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, range) = document.range(request)?;
    target.check_deletion(&range)?;
    target.delete(range);
    Ok(())
}

/// What Google keeps of text that it is given.
pub fn accepted_text(text: &str) -> Result<String> {
    if text.contains(|c| matches!(c, '\u{fdd0}'..='\u{fdef}')) {
        return Err(ApiError::standard(500));
    }
    Ok(text.replace(|c| matches!(c, '\0'..='\x08' | '\x0c'..='\x1f' | '\u{e000}'..='\u{f8ff}'), ""))
}

/// Takes away a link, with the underline and colour that came with it.
pub fn unlink(style: &mut Object) {
    if style.remove("link").is_some() {
        style.remove("underline");
        style.remove("foregroundColor");
    }
}

impl Target<'_> {
    /// The text style that something inserted at `index` takes.
    pub fn style_at(&self, index: usize) -> Object {
        let (before, after) = (self.rope().preceding(index), self.rope().at(index));
        let mut style = before.unwrap_or(after).style();
        if before.and_then(Piece::link) != after.link() {
            unlink(&mut style);
        }
        style
    }

    /// `text` as it would stand at `index`: its paragraphs are copies of the one there.
    pub fn text_pieces(&self, index: usize, text: &str, mut style: Object) -> Vec<Piece> {
        let paragraph = self.rope().paragraph(index);
        let mut pieces = Piece::from_text(text, &defaults::run(style.clone()), paragraph);
        if style.contains_key("link") {
            unlink(&mut style);
            let unlinked = defaults::run(style);
            for newline in pieces.iter_mut().filter(|piece| !piece.continues()) {
                newline.fields = unlinked.clone();
            }
        }
        pieces
    }

    pub fn newline(&self, index: usize) -> Vec<Piece> {
        self.text_pieces(index, "\n", self.style_at(index))
    }

    /// Inserts into a paragraph, which any newline among `pieces` splits.
    pub fn insert(&mut self, index: usize, mut pieces: Vec<Piece>) -> Result<()> {
        self.share_identity(index, &mut pieces);
        self.insert_verbatim(index, pieces)
    }

    pub fn insert_verbatim(&mut self, index: usize, pieces: Vec<Piece>) -> Result<()> {
        let width: usize = pieces.iter().map(|piece| piece.width).sum();
        if self.rope().end() + width > MAX_SEGMENT_WIDTH {
            return Err(ApiError::unmodelled(format_args!(
                "more than {MAX_SEGMENT_WIDTH} characters"
            )));
        }
        self.rope_mut().splice(index..index, pieces);
        self.move_spans(|span| {
            span.start += if span.start >= index { width } else { 0 };
            span.end += if span.end > index { width } else { 0 };
        });
        Ok(())
    }

    /// Of the parts of a split paragraph, the first that is not empty keeps the heading id and the
    /// positioned objects. If there is none, the last does.
    fn share_identity(&mut self, index: usize, pieces: &mut [Piece]) {
        let original = self.rope().paragraph(index).clone();
        let (mut filled, mut kept) = (self.rope().preceding(index).is_some(), false);
        for piece in pieces {
            filled |= piece.continues();
            if let Kind::Newline(paragraph) = &mut piece.kind
                && Arc::ptr_eq(paragraph, &original)
            {
                if filled && !kept {
                    kept = true;
                } else {
                    *paragraph = self.fresh_copy(&original);
                }
            }
        }
        if kept {
            *self.rope_mut().paragraph_mut(index) =
                Arc::unwrap_or_clone(self.fresh_copy(&original));
        }
    }

    fn fresh_copy(&mut self, paragraph: &Arc<Object>) -> Arc<Object> {
        let mut copy = paragraph.clone();
        if field(paragraph, "paragraphStyle")["headingId"].is_string() {
            child(Arc::make_mut(&mut copy), "paragraphStyle")["headingId"] =
                self.ids.next("h.").into();
        }
        if paragraph.contains_key(POSITIONED) {
            Arc::make_mut(&mut copy).remove(POSITIONED);
        }
        copy
    }

    pub fn check_deletion(&self, range: &Range<usize>) -> Result<()> {
        let rope = self.rope();
        require(
            range.end < rope.end(),
            "The range cannot include the newline character at the end of the segment.",
        )?;
        let whole_characters = rope.can_cut(range.start) && rope.can_cut(range.end);
        let whole_tables = rope.depth(range.start) == rope.depth(range.end)
            && rope.slot(range.start, 0).is_none_or(|slot| slot >= range.end);
        // Otherwise the newline before a table, a section break or a cell's end would go.
        let ends_in_paragraph = rope.at(range.end).in_paragraph();
        require(
            whole_characters && whole_tables && ends_in_paragraph,
            "Invalid deletion range. Cannot delete the requested range.",
        )
    }

    /// Deletes a range that passed [`Self::check_deletion`], merging the paragraphs at its ends.
    pub fn delete(&mut self, range: Range<usize>) {
        let rope = self.rope();
        let merges = rope.preceding(range.start).is_some()
            && rope.paragraph_span(range.start).end <= range.end;
        if merges {
            let mut first = std::mem::take(self.rope_mut().paragraph_mut(range.start));
            let last = self.rope_mut().paragraph_mut(range.end);
            let objects =
                [items(field(&first, POSITIONED)), items(field(last, POSITIONED))].concat();
            if !objects.is_empty() {
                first.insert(POSITIONED.to_owned(), objects.into());
            }
            *last = first;
        }
        self.delete_verbatim(range);
    }

    pub fn delete_verbatim(&mut self, range: Range<usize>) {
        for piece in self.rope().slice(range.clone()) {
            self.release(&piece);
        }
        self.rope_mut().splice(range.clone(), Vec::new());
        let moved = |index: usize| index - (index.clamp(range.start, range.end) - range.start);
        self.move_spans(|span| *span = moved(span.start)..moved(span.end));
    }

    /// Removes what only `piece` referred to.
    fn release(&mut self, piece: &Piece) {
        if let Some(id) =
            piece.field("footnoteId").as_str().filter(|id| *id != self.segment && !id.is_empty())
        {
            self.tab.remove_segment(id);
        }
        if let Some(id) = piece.field("inlineObjectId").as_str() {
            child(&mut self.tab.parts, "inlineObjects").remove(id);
        }
        for id in
            piece.paragraph().into_iter().flat_map(|paragraph| items(field(paragraph, POSITIONED)))
        {
            child(&mut self.tab.parts, "positionedObjects").remove(string(id));
        }
    }

    /// Puts `text` in place of a deletable range, in the style of the range's first character.
    pub fn replace(&mut self, range: Range<usize>, text: &str) -> Result<()> {
        let pieces = self.text_pieces(range.end, text, self.rope().at(range.start).style());
        let width: usize = pieces.iter().map(|piece| piece.width).sum();
        self.insert(range.end, pieces)?;
        // A named range that held the old text holds the new.
        self.move_spans(|span| span.end += if span.end == range.end { width } else { 0 });
        self.delete(range);
        Ok(())
    }

    fn move_spans(&mut self, change: impl Fn(&mut Range<usize>)) {
        self.tab.retain_spans(|span| {
            if span.segment == self.segment {
                change(&mut span.range);
            }
            !span.range.is_empty()
        });
    }
}
