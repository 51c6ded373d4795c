//! Which of a target's units become which of the new blocks.

use std::ops::Range;

use super::table;
use crate::markdown::align::{self, Key, Pair, Sketch};
use crate::markdown::block::{Block, Content, Role};
use crate::markdown::text::Text;
use crate::markdown::view::{Unit, View};
use crate::model::BlockKind;

/// Blocks of different shapes are one block if they share this much of their words, in percent.
const RESHAPED: u32 = 40;
/// Paragraphs were split or merged if, taken together, they share this much.
const REGROUPED: u32 = 60;

/// One unit and one block, or several of either where paragraphs were merged or split.
pub struct Match {
    pub olds: Range<usize>,
    pub news: Range<usize>,
    pub is_equal: bool,
}

pub fn key(block: &Block) -> Key {
    Key::new((block.shape, &block.content), block.texts().any(Text::is_precious))
}

pub fn matches(view: &View, old: &[&Unit], old_keys: &[Key], new: &[&Block]) -> Vec<Match> {
    let new_keys: Vec<_> = new.iter().map(|block| key(block)).collect();
    let equal = align::equal(old_keys, &new_keys);
    let mut matches = Vec::with_capacity(old.len().min(new.len()));
    for (olds, news, pair) in align::gaps(&equal, (old.len(), new.len())) {
        if !olds.is_empty() && !news.is_empty() {
            let shift = |range: Range<usize>, by: usize| range.start + by..range.end + by;
            let found = Gap::new(view, &old[olds.clone()], &new[news.clone()]).matches();
            matches.extend(found.into_iter().map(|found| Match {
                olds: shift(found.olds, olds.start),
                news: shift(found.news, news.start),
                is_equal: false,
            }));
        }
        matches.extend(pair.map(|(o, n)| Match { olds: o..o + 1, news: n..n + 1, is_equal: true }));
    }
    matches
}

/// What lies between two blocks that stay as they are.
struct Gap<'g, 'd> {
    view: &'g View<'d>,
    old: &'g [&'g Unit<'d>],
    new: &'g [&'g Block],
    old_sketches: Vec<Sketch>,
    new_sketches: Vec<Sketch>,
}

impl<'g, 'd> Gap<'g, 'd> {
    fn new(view: &'g View<'d>, old: &'g [&'g Unit<'d>], new: &'g [&'g Block]) -> Self {
        let sketch = |block: &Block| Sketch::of(&mut block.texts());
        let old_sketches = old.iter().map(|unit| sketch(&view.block(unit))).collect();
        let new_sketches = new.iter().map(|block| sketch(block)).collect();
        Self { view, old, new, old_sketches, new_sketches }
    }

    fn matches(&self) -> Vec<Match> {
        let lengths = (self.old.len(), self.new.len());
        let mut pairs = align::similar(lengths, &|o, n| self.likeness(o, n));
        pairs.retain(|&(o, n)| match (&self.old[o].blocks[0].kind, &self.new[n].content) {
            (BlockKind::Table(old), Content::Table(new)) => {
                table::can_edit(old, &self.view.table(old), new)
            }
            _ => true,
        });
        let mut matches: Vec<Match> = Vec::new();
        for (place, &pair) in pairs.iter().enumerate() {
            let from = matches.last().map_or((0, 0), |last| (last.olds.end, last.news.end));
            let until = pairs.get(place + 1).copied().unwrap_or(lengths);
            matches.push(self.regroup(pair, from, until));
        }
        matches
    }

    /// `None` where the unit cannot, or should not, be changed into the block.
    fn likeness(&self, o: usize, n: usize) -> Option<u32> {
        let (unit, want) = (self.old[o], self.new[n].shape);
        let have = unit.shape.filter(|it| it.role == Role::Table || unit.paragraph().is_some())?;
        let likeness = self.old_sketches[o].likeness(&self.new_sketches[n]);
        let is_prose = |role| matches!(role, Role::Paragraph | Role::Heading(_) | Role::Item(_));
        let can_reshape = is_prose(have.role) && is_prose(want.role)
            || have.role == Role::Code && want.role == Role::Code && unit.blocks.len() == 1;
        let is_same_shape = have == want && have.role != Role::Rule;
        (is_same_shape || can_reshape && likeness >= RESHAPED).then_some(likeness)
    }

    /// The pair, with those paragraphs beside it, within `from..until`, that make it a closer one.
    fn regroup(&self, (o, n): Pair, from: Pair, until: Pair) -> Match {
        let alone = || Match { olds: o..o + 1, news: n..n + 1, is_equal: false };
        let shape = self.new[n].shape;
        if shape.role != Role::Paragraph || self.old[o].shape != Some(shape) {
            return alone();
        }
        let joins = |unit: usize, beside: usize| {
            let (unit, beside) = (self.old[unit], self.old[beside]);
            let is_beside = unit.first.abs_diff(beside.first) == 1;
            is_beside && unit.shape == Some(shape) && unit.paragraph().is_some()
        };
        let mut group = alone();
        let (mut have, mut want) = (self.old_sketches[o], self.new_sketches[n]);
        let Match { olds, news, .. } = &mut group;
        while news.start > from.1
            && self.new[news.start - 1].shape == shape
            && want.absorbs(&self.new_sketches[news.start - 1], &have)
        {
            news.start -= 1;
        }
        while news.end < until.1
            && self.new[news.end].shape == shape
            && want.absorbs(&self.new_sketches[news.end], &have)
        {
            news.end += 1;
        }
        while olds.start > from.0
            && joins(olds.start - 1, olds.start)
            && have.absorbs(&self.old_sketches[olds.start - 1], &want)
        {
            olds.start -= 1;
        }
        while olds.end < until.0
            && joins(olds.end, olds.end - 1)
            && have.absorbs(&self.old_sketches[olds.end], &want)
        {
            olds.end += 1;
        }
        if have.likeness(&want) >= REGROUPED { group } else { alone() }
    }
}
