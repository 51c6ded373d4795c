//! Gives items their bullets, once all text is in place.
//!
//! Google's API has one tool for this: bullet a range, with levels read from leading tabs and one
//! kind of marker. A count can neither be set nor restarted, so items that count on from each
//! other have to be bulleted together, and what lies between them freed again.

use std::ops::Range;

use super::batch::Batch;
use crate::api::{ParagraphFormat, Request};
use crate::markdown::block::{LIST_LEVELS, List, Shape};
use crate::markdown::look::{self, INDENT_FIELDS};
use crate::markdown::notice::Notice;
use crate::markdown::view::Membership;

/// A block of the target as it ends up.
#[derive(Clone, Default)]
pub struct Line {
    pub indexes: Range<u32>,
    pub shape: Shape,
    pub number: u32,
    /// The number that it had, or 0.
    pub old_number: u32,
    /// The list that it is in, if that gives it the marker and the level that it should have.
    pub bullet: Option<Membership>,
    /// Whether bulleting it would lose something, such as someone's own glyphs or indents.
    pub pinned: bool,
    pub starts_with_tab: bool,
}

/// Changes no index. The numbers from `unused_list` up name no list yet.
pub fn bullet(batch: &mut Batch, lines: &mut [Line], unused_list: usize) {
    let next = successors(lines);
    let mut is_successor = vec![false; lines.len()];
    next.iter().flatten().for_each(|&line| is_successor[line] = true);
    let counting = vec![[0; LIST_LEVELS]; unused_list];
    let mut lists = Lists { batch, lines, counting, levels: [0; LIST_LEVELS] };
    for (line, is_successor) in is_successor.into_iter().enumerate() {
        let Some(list) = lists.lines[line].shape.list() else { continue };
        if list == List::Numbers && !is_successor {
            lists.count(&std::iter::successors(Some(line), |&line| next[line]).collect::<Vec<_>>());
        }
        if lists.lines[line].bullet.is_none() {
            lists.bullet_from(line, list);
        }
        lists.pass(line);
    }
}

/// For each numbered item, the one that counts on from it.
fn successors(lines: &[Line]) -> Vec<Option<usize>> {
    let mut next = vec![None; lines.len()];
    let mut last: [Option<usize>; LIST_LEVELS + 1] = Default::default();
    for (place, line) in lines.iter().enumerate() {
        let depth = usize::from(line.shape.depth);
        last[depth + 1..].fill(None);
        if line.shape.list() == Some(List::Numbers)
            && let Some(before) = last[depth].replace(place)
            && lines[before].number + 1 == line.number
        {
            next[before] = Some(place);
        }
    }
    next
}

struct Lists<'b, 'v, 'd> {
    batch: &'b mut Batch<'v, 'd>,
    lines: &'b mut [Line],
    /// For each list, how many items each level has had so far.
    counting: Vec<[u32; LIST_LEVELS]>,
    /// The level in Docs of the last item at each depth.
    levels: [usize; LIST_LEVELS],
}

impl Lists<'_, '_, '_> {
    fn pass(&mut self, line: usize) {
        let Line { bullet: Some(Membership { list, level, .. }), shape, .. } = self.lines[line]
        else {
            return;
        };
        self.counting[list][level] += 1;
        self.counting[list][level + 1..].fill(0);
        self.levels[usize::from(shape.depth)] = level;
    }

    /// Makes `items` one count of its own, if they are not, and if that loses nothing.
    fn count(&mut self, items: &[usize]) {
        let lines = &*self.lines;
        let (first, last) = (&lines[items[0]], items[items.len() - 1]);
        let list_of = |line: &Line| line.bullet.map(|bullet| bullet.list);
        let count = |line: &Line| line.bullet.map(|at| self.counting[at.list][at.level] + 1);
        let counts_on = |pair: &[usize]| {
            let (before, line) = (&lines[pair[0]], &lines[pair[1]]);
            // Another list's item may have the right number, by chance or by its start number.
            let is_right =
                line.number == line.old_number && (line.pinned || count(line) == Some(line.number));
            line.bullet.is_some() && (is_right || list_of(before) == list_of(line))
        };
        let starts_right = count(first).is_some_and(|count| first.number != 1 || count == 1);
        let is_whole = starts_right && items.windows(2).all(counts_on);
        let can_start = first.number == 1 || first.bullet.is_none();
        let can_remake = can_start && !lines[items[0]..=last].iter().any(|line| line.pinned);
        let is_misnumbered = first.number != 1 && first.number != first.old_number;
        self.batch.notices.add_if(is_misnumbered || !is_whole && !can_remake, Notice::Numbering);
        if !is_whole && can_remake {
            let is_within = |line: &&Line| {
                line.shape.list().is_some() && line.shape.depth > first.shape.depth && !line.pinned
            };
            let end = last + 1 + lines[last + 1..].iter().take_while(is_within).count();
            self.remake(items[0]..end, List::Numbers, true);
        }
    }

    /// Bullets the item `start` and those after it that can share its list. Google adds them to
    /// the list before them if it has the same markers.
    fn bullet_from(&mut self, start: usize, list: List) {
        let first = &self.lines[start];
        let shares = |line: &&Line| {
            let is_same = line.shape.list() == Some(list) && line.number != 1;
            let is_within = line.shape.list().is_some() && line.shape.depth > first.shape.depth;
            line.bullet.is_none() && (is_same || is_within)
        };
        let end = start + 1 + self.lines[start + 1..].iter().take_while(shares).count();
        self.remake(start..end, list, first.number == 1);
    }

    fn remake(&mut self, which: Range<usize>, kind: List, starts_anew: bool) {
        let (batch, lines) = (&mut *self.batch, &mut self.lines[which]);
        let (start, last) = (lines[0].indexes.start, lines[lines.len() - 1].indexes.start);
        let depth = usize::from(lines[0].shape.depth);
        let skipped = depth.checked_sub(1).map_or(0, |up| self.levels[up].saturating_sub(up));
        let level = |line: &Line| {
            line.shape
                .list()
                .map_or(0, |_| (skipped + usize::from(line.shape.depth)).min(LIST_LEVELS - 1))
        };
        clear(batch, start..last + 1);

        // A tab of the text's own is shielded by a character, so as not to be taken for a level.
        let mut added = 0;
        for line in lines.iter().rev() {
            let prefix = "\t".repeat(level(line)) + if line.starts_with_tab { "." } else { "" };
            added += prefix.len() as u32;
            batch.insert(line.indexes.start, prefix);
        }
        // A paragraph outside the range keeps the list from joining the one before it. One inside
        // gives it a level 0, since levels are relative to the least.
        let (outside, inside) = (u32::from(starts_anew), u32::from(level(&lines[0]) > 0));
        batch.insert(start, "\n".repeat((outside + inside) as usize));
        let range = batch.place.range(start + outside..last + outside + inside + added + 1);
        let bullet_preset = look::preset(kind).into();
        batch.requests.push(Request::CreateParagraphBullets { range, bullet_preset });
        if outside + inside > 0 {
            batch.requests.push(batch.place.delete(start..start + outside + inside));
        }
        for line in lines.iter().filter(|line| line.starts_with_tab) {
            batch.requests.push(batch.place.delete(line.indexes.start..line.indexes.start + 1));
        }

        let list = self.counting.len();
        self.counting.push([0; LIST_LEVELS]);
        let mut item_end = start;
        for line in lines.iter_mut().filter(|line| line.shape.list().is_some()) {
            clear(batch, item_end..line.indexes.start);
            item_end = line.indexes.end;
            let bullet = Membership { list, level: level(line), is_standard: true };
            line.bullet = (line.shape.list() == Some(kind)).then_some(bullet);
            line.old_number = 0;
        }
        for line in lines.iter().filter(|line| look::indent(line.shape) > 0.0) {
            batch.style_paragraphs(line.indexes.clone(), look::indents(line.shape), INDENT_FIELDS);
        }
    }
}

fn clear(batch: &mut Batch, indexes: Range<u32>) {
    if !indexes.is_empty() {
        batch.unbullet(indexes.clone());
        batch.style_paragraphs(indexes, ParagraphFormat::default(), INDENT_FIELDS);
    }
}
