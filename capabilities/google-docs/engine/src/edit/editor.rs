//! Applies a series of anchored edits, each seeing the one before, as one list of requests.

use capsmith::Failure;

use super::passage::Nature;
use super::search::Candidate;
use super::{Anchor, Passage, candidates, nearest, wording};
use crate::api::{Place, Request, Scope};
use crate::digest::Digest;
use crate::model::{InlineKind, Segment, walk};

/// The most places that one call changes. More would not fit a guest's memory.
const MOST_PLACES: usize = 10_000;
/// What a Google Doc holds.
const MOST_CHARACTERS: usize = 1_020_000;

pub struct Edit {
    pub anchor: Anchor,
    replacement: String,
    pub occurrences: Occurrences,
}

/// How often an anchor has to occur.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occurrences {
    One,
    AtLeastOne,
    Any,
}

impl Edit {
    pub fn new(anchor: Anchor, replacement: &str, occurrences: Occurrences) -> Self {
        Self { anchor, replacement: replacement.replace("\r\n", "\n"), occurrences }
    }
}

/// A document with edits made to it that are yet to be sent.
pub struct Editor<'d> {
    candidates: Vec<Candidate<'d>>,
    pub replaced: usize,
}

impl<'d> Editor<'d> {
    pub fn apply(scope: Scope<'d>, edits: &[Edit], allow_loss: bool) -> Result<Self, Failure> {
        let anchors: Vec<_> = edits.iter().map(|edit| &edit.anchor).collect();
        let mut editor = Self { candidates: candidates(scope, &anchors), replaced: 0 };
        let mut characters = 0;
        for number in 0..edits.len() {
            editor
                .edit(scope, number, &edits[number], allow_loss, &mut characters)
                .map_err(|failure| wording::numbered(failure, number, edits.len()))?;
        }
        Ok(editor)
    }

    fn edit(
        &mut self,
        scope: Scope,
        number: usize,
        edit: &Edit,
        allow_loss: bool,
        characters: &mut usize,
    ) -> Result<(), Failure> {
        let (mut places, mut count) = (Vec::new(), 0);
        for (position, Candidate { passage, anchors, .. }) in self.candidates.iter().enumerate() {
            if anchors >> number & 1 == 1 {
                let matches = edit.anchor.matches(&passage.text, &|at| passage.is_boundary(at));
                count += matches.len();
                if !matches.is_empty() && places.len() <= MOST_PLACES {
                    places.push((position, matches));
                }
            }
        }
        if count == 0 && edit.occurrences != Occurrences::Any {
            return Err(wording::missing(&edit.anchor.text, nearest(scope, &edit.anchor.text)));
        }
        if count > 1 && edit.occurrences == Occurrences::One {
            let mut places = places.iter().flat_map(|(position, matches)| {
                matches.iter().map(|range| (&self.candidates[*position], range))
            });
            let several_tabs = scope.document.tabs.len() > 1;
            return Err(wording::ambiguous(&edit.anchor.text, count, &mut places, several_tabs));
        }
        self.replaced += count;
        *characters =
            characters.saturating_add(count.saturating_mul(edit.replacement.chars().count()));
        if self.replaced > MOST_PLACES || *characters > MOST_CHARACTERS {
            return Err(wording::too_much(self.replaced, MOST_PLACES, MOST_CHARACTERS));
        }
        for (position, matches) in places {
            let candidate = &mut self.candidates[position];
            let replacements: Vec<_> =
                matches.into_iter().map(|range| (range, &*edit.replacement)).collect();
            candidate.passage.replace(&replacements, allow_loss)?;
            candidate.anchors = u128::MAX;
        }
        Ok(())
    }

    /// What each changed segment should hold once the requests have run.
    pub fn expectation(&self) -> Expectation {
        let changed = |group: &&[Candidate]| group.iter().any(|c| !c.passage.requests.is_empty());
        let segments = self.candidates.chunk_by(|a, b| std::ptr::eq(a.segment, b.segment));
        let expect =
            |group: &[Candidate]| (group[0].passage.place.clone(), digest(group[0].segment, group));
        Expectation(segments.filter(changed).map(expect).collect())
    }

    pub fn into_requests(self) -> Vec<Request> {
        // The passages' text is freed first, to make room for the whole list.
        let parts: Vec<_> = self.candidates.into_iter().rev().map(|c| c.passage.requests).collect();
        let mut requests = Vec::with_capacity(parts.iter().map(Vec::len).sum());
        parts.into_iter().for_each(|mut part| requests.append(&mut part));
        requests
    }
}

pub struct Expectation(Vec<(Place, Digest)>);

impl Expectation {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_met(&self, scope: Scope) -> bool {
        let segments = scope.segments();
        let mut segments = segments.iter();
        self.0.iter().all(|(place, expected)| {
            let found = segments.find(|(tab, segment)| Place::of(tab, segment) == *place);
            found.is_some_and(|(_, segment)| digest(segment, &[]) == *expected)
        })
    }
}

/// A digest of `segment`, with the passages of `edited` in place of the paragraphs they came from.
/// A chip counts as a zero byte, since its label can change by itself.
fn digest(segment: &Segment, mut edited: &[Candidate]) -> Digest {
    let (mut digest, mut resume_at) = (Digest::default(), 0);
    walk(&segment.blocks, &mut |block| {
        let Some(paragraph) = block.paragraph().filter(|_| block.start >= resume_at) else {
            return;
        };
        match edited {
            [Candidate { passage, .. }, rest @ ..] if passage.origin.start == block.start => {
                add_passage(&mut digest, passage);
                (edited, resume_at) = (rest, passage.origin.end);
            }
            _ => paragraph.inlines.iter().for_each(|inline| {
                digest.add(if inline.kind == InlineKind::Text {
                    inline.text.as_bytes()
                } else {
                    &[0]
                });
            }),
        }
    });
    digest
}

fn add_passage(digest: &mut Digest, passage: &Passage) {
    let mut start = 0;
    for span in &passage.spans {
        let text = &passage.text.as_bytes()[start..span.end];
        digest.add(if span.nature == Nature::Atom { &[0] } else { text });
        start = span.end;
    }
}
