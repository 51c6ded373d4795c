//! The three ways to show suggestions.

use super::{Piece, Rope};
use crate::error::{ApiError, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Inline,
    Accepted,
    Rejected,
}

impl View {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Inline, Self::Accepted, Self::Rejected].into_iter().find(|view| view.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Inline => "SUGGESTIONS_INLINE",
            Self::Accepted => "PREVIEW_SUGGESTIONS_ACCEPTED",
            Self::Rejected => "PREVIEW_WITHOUT_SUGGESTIONS",
        }
    }

    /// The pieces that this view shows.
    pub fn pieces(self, rope: &Rope) -> Result<Vec<&Piece>> {
        let all = rope.pieces().into_iter();
        let mark = match self {
            Self::Inline => return Ok(all.map(|(_, piece)| piece).collect()),
            Self::Accepted => "suggestedDeletionIds",
            Self::Rejected => "suggestedInsertionIds",
        };
        let mut shown = Vec::new();
        for (start, piece) in all {
            let mut keys =
                piece.fields.keys().chain(piece.paragraph().into_iter().flat_map(|p| p.keys()));
            if self == Self::Accepted && keys.any(|key| key.ends_with("Changes")) {
                return Err(ApiError::unmodelled("a preview of an accepted change of style"));
            }
            if !piece.fields.contains_key(mark) {
                shown.push(piece);
            } else if !piece.in_paragraph() {
                return Err(ApiError::unmodelled("a preview of a suggested table or section"));
            } else if !piece.continues() {
                // The last newline before a table or an end cannot go.
                let next = start + 1;
                shown
                    .extend((next == rope.end() || !rope.at(next).in_paragraph()).then_some(piece));
            }
        }
        Ok(shown)
    }
}
