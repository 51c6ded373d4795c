//! Replaces text in a passage by index, touching as little as it can and keeping its style.
//!
//! Google gives new text the style of the character before it. So the new text goes in after the
//! first character of the old, which is then deleted around it. That keeps every property of the
//! style without naming any, and keeps whatever is anchored to the old text.

use std::ops::Range;

use capsmith::Failure;

use super::passage::{Nature, Passage, Span};
use super::wording;
use crate::api::{TextFormat, storable};
use crate::model::{Link, PLACEHOLDER, utf16_len};

/// One replacement, cut down to what differs.
struct Splice {
    removed: Range<usize>,
    /// Where the new text goes in, within `removed`.
    at: usize,
    text: String,
    /// Whether the new text belongs to a link that ends at `at`; a link never spreads by itself.
    relink: bool,
}

impl<'d> Passage<'d> {
    /// Replaces each range of the text, and records the requests that do so.
    ///
    /// The ranges ascend, do not overlap, and split no grapheme or chip. On failure nothing changes.
    pub fn replace(
        &mut self,
        replacements: &[(Range<usize>, &str)],
        allow_loss: bool,
    ) -> Result<(), Failure> {
        let mut splices = Vec::with_capacity(replacements.len());
        for (range, new) in replacements {
            if self.text[range.clone()] != **new {
                let splice = self.splice(range, new);
                self.check(&splice, allow_loss)?;
                splices.push(splice);
            }
        }
        if !splices.is_empty() {
            self.record(&splices);
            self.apply(&splices);
        }
        Ok(())
    }

    fn splice(&self, range: &Range<usize>, new: &str) -> Splice {
        let old = &self.text.as_bytes()[range.clone()];
        // The end first, so that a paragraph's own newline is the one that stays.
        let suffix = old.iter().rev().zip(new.bytes().rev()).take_while(|(a, b)| *a == b).count();
        let mut end = self.boundary_from(range.end - suffix).min(range.end);
        let kept = range.end - end;
        let heads = old[..old.len() - kept].iter().zip(&new.as_bytes()[..new.len() - kept]);
        let prefix = heads.take_while(|(a, b)| a == b).count();
        let mut start = self.boundary_until(range.start + prefix).max(range.start);

        // Text put in front would take the style of what precedes the range, so retype one more.
        if end == range.start && !range.is_empty() && self.can_retype(end) {
            end = self.boundary_from(end + 1);
        }
        let link = self.link_to_keep(range, &(start..end));
        let ends_link = |at: usize| {
            link.is_some() && self.link_at(at) != link && at > 0 && self.link_at(at - 1) == link
        };
        // Retyping a little more of a link keeps the new text inside it, in the link's own colour.
        let mut at = self.insertion_point(start..end);
        while ends_link(at) && start > range.start {
            let earlier = self.boundary_until(start - 1);
            if self.link_at(earlier) != link || !self.can_retype(earlier) {
                break;
            }
            start = earlier;
            at = self.insertion_point(start..end);
        }
        let text = storable(&new[start - range.start..new.len() - (range.end - end)]).into_owned();
        Splice { removed: start..end, at, text, relink: ends_link(at) }
    }

    fn link_at(&self, offset: usize) -> Option<&'d Link> {
        self.span_at(offset).and_then(Span::link)
    }

    /// The link of the text that is `removed`; if none is, the link that covers all of `range`.
    fn link_to_keep(&self, range: &Range<usize>, removed: &Range<usize>) -> Option<&'d Link> {
        if !removed.is_empty() {
            return self.link_at(removed.start);
        }
        let covers =
            |link: &&Link| self.spans_in(range).iter().all(|span| span.link() == Some(link));
        self.link_at(range.start).filter(|_| !range.is_empty()).filter(covers)
    }

    /// After the first character of `removed`, unless that would be in the next paragraph.
    fn insertion_point(&self, removed: Range<usize>) -> usize {
        if removed.is_empty() || self.text[removed.start..].starts_with('\n') {
            return removed.start;
        }
        self.boundary_from(removed.start + 1).min(removed.end)
    }

    /// Whether the character at `offset` can be deleted and inserted again with nothing lost.
    fn can_retype(&self, offset: usize) -> bool {
        let range = offset..self.boundary_from(offset + 1);
        let text = &self.text[range.clone()];
        text != "\n"
            && storable(text) == text
            && self
                .spans_in(&range)
                .iter()
                .all(|span| span.is_text() && !span.inline.suggested.any())
    }

    fn check(&self, splice: &Splice, allow_loss: bool) -> Result<(), Failure> {
        let Range { start, end } = splice.removed;
        let is_masked = |offset| self.span_at(offset).is_some_and(|s| s.nature == Nature::Masked);
        if self.closed && end == self.text.len() {
            return Err(wording::fixed_newline());
        }
        if start == end {
            let inside = start > 0 && self.span_number(start - 1) == self.span_number(start);
            return if inside && is_masked(start) { Err(wording::masked()) } else { Ok(()) };
        }
        let spans = self.spans_in(&splice.removed);
        if spans.iter().any(|span| span.nature == Nature::Masked) {
            return Err(wording::masked());
        }
        match self.loss(&splice.removed).filter(|_| !allow_loss) {
            Some(what) => Err(wording::loss(what, &self.text[start..end])),
            None => Ok(()),
        }
    }

    /// What deleting `range` would remove that typing cannot bring back.
    fn loss(&self, range: &Range<usize>) -> Option<&'static str> {
        if self.text[range.clone()].contains(PLACEHOLDER) {
            return Some("a chip or a code block's edge");
        }
        self.spans_in(range).iter().find_map(|span| match span.nature {
            Nature::Atom => Some("a chip, an image or another element that is not text"),
            Nature::Text if span.inline.suggested.any() => Some("someone's suggestion"),
            Nature::Text if span.end <= range.end && self.text[..span.end].ends_with('\n') => {
                let number = self.blocks.partition_point(|block| block.end < span.inline.end);
                let paragraph = self.blocks.get(number)?.paragraph()?;
                (!paragraph.floating.is_empty()).then_some("the paragraph that an image floats on")
            }
            _ => None,
        })
    }

    /// All insertions go first: only in the text as it stands are their places known to lie
    /// between graphemes.
    fn record(&mut self, splices: &[Splice]) {
        let (mut insertions, mut deletions) = (Vec::new(), Vec::new());
        let (mut indexer, mut inserted) = (self.indexer(), 0);
        for Splice { removed, at, text, relink } in splices {
            let [start, index, end] = [removed.start, *at, removed.end].map(|at| indexer.index(at));
            let length = utf16_len(text);
            let parts = if length == 0 {
                [start..end, 0..0]
            } else {
                [start..index, index + length..end + length]
            };
            for part in parts.into_iter().filter(|part| !part.is_empty()) {
                deletions.push(self.place.delete(part.start + inserted..part.end + inserted));
            }
            if length > 0 {
                if *relink {
                    let link = self.link_at(at - 1).cloned();
                    let format = TextFormat { link, ..TextFormat::default() };
                    insertions.push(self.place.format_text(index..index + length, format));
                }
                insertions.push(self.place.insert(index, text.as_str()));
            }
            inserted += length;
        }
        self.requests.reserve_exact(insertions.len() + deletions.len());
        self.requests.extend(insertions.into_iter().rev().chain(deletions.into_iter().rev()));
    }

    /// Makes the text and its spans what they will be once the requests have run.
    fn apply(&mut self, splices: &[Splice]) {
        let added: usize = splices.iter().map(|splice| splice.text.len()).sum();
        let mut text = String::with_capacity(self.text.len() + added);
        let mut spans = Vec::with_capacity(self.spans.len() + 2 * splices.len());
        let (mut indexer, mut end_index) = (self.indexer(), self.origin.start);
        let mut push = |piece: &str, length: u32, like: Span<'d>| {
            text.push_str(piece);
            end_index += length;
            spans.push(Span { end: text.len(), end_index, ..like });
        };
        let mut from = 0;
        for splice in splices.iter().map(Some).chain([None]) {
            let until = splice.map_or(self.text.len(), |splice| splice.removed.start);
            while from < until {
                let span = self.spans[self.span_number(from)];
                let piece = from..span.end.min(until);
                from = piece.end;
                push(&self.text[piece.clone()], indexer.range(&piece).len() as u32, span);
            }
            if let Some(splice) = splice {
                from = splice.removed.end;
                if !splice.text.is_empty() {
                    let like = self.spans[self.span_number(splice.at.saturating_sub(1))];
                    push(
                        &splice.text,
                        utf16_len(&splice.text),
                        Span { nature: Nature::Typed, ..like },
                    );
                }
            }
        }
        (self.text, self.spans) = (text, spans);
    }
}
