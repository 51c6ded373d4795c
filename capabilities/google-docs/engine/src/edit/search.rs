//! Narrows a document to the passages in which a series of anchors could ever match.

use std::ops::Range;

use super::anchor::fold;
use super::{Anchor, Passage, Sieve};
use crate::api::{Place, Scope};
use crate::model::{Block, BlockKind, Segment, Tab};

/// A passage that may hold some of the anchors.
pub struct Candidate<'d> {
    pub tab: &'d Tab<'d>,
    pub segment: &'d Segment<'d>,
    pub passage: Passage<'d>,
    /// Bit `n` is clear if anchor `n` is not in it.
    pub(super) anchors: u128,
}

/// The candidates in reading order. Tables of contents are left out: they only repeat headings.
///
/// They include every match that editing at one anchor could create for a later one.
pub fn candidates<'d>(scope: Scope<'d>, anchors: &[&Anchor]) -> Vec<Candidate<'d>> {
    let folding = anchors.iter().any(|anchor| anchor.ignores_case());
    let longest_line = |anchor: &&Anchor| {
        let line = anchor.text.split('\n').max_by_key(|line| line.len()).unwrap_or_default();
        if folding { fold(line) } else { line.to_owned() }
    };
    let lines: Vec<_> = anchors.iter().map(longest_line).collect();
    let mut search = Search {
        sieve: Sieve::new(lines.iter().map(String::as_str).collect()),
        folding,
        reach: anchors
            .iter()
            .flat_map(|anchor| anchor.text.bytes())
            .filter(|&b| b == b'\n')
            .count(),
        text: String::new(),
        found: Vec::new(),
    };
    for (tab, segment) in scope.segments() {
        search.blocks(&Site { tab, segment, place: Place::of(tab, segment) }, &segment.blocks);
    }
    search.found
}

struct Site<'d> {
    tab: &'d Tab<'d>,
    segment: &'d Segment<'d>,
    place: Place,
}

struct Search<'s, 'd> {
    sieve: Sieve<'s>,
    folding: bool,
    /// How many paragraphs from a hit the anchors can reach, one after another.
    reach: usize,
    text: String,
    found: Vec<Candidate<'d>>,
}

impl<'d> Search<'_, 'd> {
    fn blocks(&mut self, site: &Site<'d>, blocks: &'d [Block<'d>]) {
        let mut start = 0;
        for (number, block) in blocks.iter().enumerate() {
            if block.paragraph().is_none() {
                self.paragraphs(site, blocks, start..number);
                start = number + 1;
            }
            if let BlockKind::Table(table) = &block.kind {
                table.cells().for_each(|cell| self.blocks(site, &cell.blocks));
            }
        }
        self.paragraphs(site, blocks, start..blocks.len());
    }

    /// Searches `blocks[row]`, which are all paragraphs.
    fn paragraphs(&mut self, site: &Site<'d>, blocks: &'d [Block<'d>], row: Range<usize>) {
        let (mut open, mut anchors) = (0..0, 0);
        for number in row.clone() {
            let hits = self.hits(site.tab, &blocks[number]);
            if hits != 0 {
                let start = number.saturating_sub(self.reach).max(row.start);
                if start >= open.end {
                    self.keep(site, blocks, open, anchors);
                    (open, anchors) = (start..start, 0);
                }
                open.end = (number + 1 + self.reach).min(row.end);
                anchors |= hits;
            }
        }
        self.keep(site, blocks, open, anchors);
    }

    fn hits(&mut self, tab: &Tab, block: &Block) -> u128 {
        self.text.clear();
        for inline in block.paragraph().iter().flat_map(|paragraph| &paragraph.inlines) {
            tab.show(inline, &mut self.text);
        }
        if self.folding { self.sieve.scan(&fold(&self.text)) } else { self.sieve.scan(&self.text) }
    }

    fn keep(
        &mut self,
        site: &Site<'d>,
        blocks: &'d [Block<'d>],
        which: Range<usize>,
        anchors: u128,
    ) {
        if !which.is_empty() {
            let passage = Passage::new(site.tab, site.place.clone(), blocks, which);
            self.found.push(Candidate { tab: site.tab, segment: site.segment, passage, anchors });
        }
    }
}
