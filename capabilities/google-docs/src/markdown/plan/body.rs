//! Walks a body's target from first to last, keeping, changing, removing and adding blocks.

use std::ops::Range;

use capsmith::Failure;

use super::batch::Batch;
use super::lists::{self, Line};
use super::{fresh, table, words};
use crate::api::ParagraphFormat;
use crate::markdown::block::{Block, Content, List, Role, Shape};
use crate::markdown::look::{self, INDENT_FIELDS};
use crate::markdown::notice::Notice;
use crate::markdown::view::{Unit, View, starts_with};
use crate::model::BlockKind;

pub struct Body<'v, 'd> {
    pub batch: Batch<'v, 'd>,
    units: &'v [Unit<'d>],
    lines: Vec<Line>,
    /// For each list, whether it has items that the call must leave as they are.
    is_shared: Vec<bool>,
}

impl<'v, 'd> Body<'v, 'd> {
    /// Only the units `editable` may change.
    pub fn new(view: &'v View<'d>, editable: Range<usize>) -> Self {
        let mut is_shared = vec![false; view.tab.body.blocks.len()];
        for (place, unit) in view.units.iter().enumerate() {
            if let Some(bullet) = unit.bullet {
                is_shared[bullet.list] |=
                    !editable.contains(&place) || unit.heading_level().is_some();
            }
        }
        let batch = Batch::new(view, &view.tab.body);
        Self { batch, units: &view.units, lines: Vec::new(), is_shared }
    }

    pub fn finish(mut self) -> Batch<'v, 'd> {
        let is_renumbered = |line: &Line| line.number != line.old_number;
        let lacks_bullet = |line: &Line| line.shape.list().is_some() && line.bullet.is_none();
        if self.batch.size() > 0
            || self.lines.iter().any(|it| is_renumbered(it) || lacks_bullet(it))
        {
            lists::bullet(&mut self.batch, &mut self.lines, self.is_shared.len());
        }
        self.batch
    }

    /// Passes a unit whose shape and content stay, though its number may not.
    pub fn keep(&mut self, unit: &Unit, number: u32) {
        let start = self.batch.now(unit.indexes().start);
        self.lines.push(Line { number, ..self.line(unit, start) });
    }

    pub fn change(&mut self, unit: &Unit<'d>, new: &Block) -> Result<(), Failure> {
        let start = self.batch.now(unit.indexes().start);
        self.batch.notices.extend(new.notices);
        let old = unit.shape.unwrap_or_default();
        self.reshape(unit, start, old, new.shape);
        match (&unit.blocks[0].kind, &new.content) {
            (BlockKind::Table(old), Content::Table(new)) => {
                table::edit(&mut self.batch, &unit.blocks[0], old, new)?;
            }
            (_, Content::Text(text)) => {
                let body = &self.batch.view.tab.body.blocks;
                let which = unit.first..unit.first + unit.lines().len();
                words::edit(&mut self.batch, body, which, unit.reading(), text)?;
            }
            (_, Content::Table(_)) => unreachable!("a table is paired only with a table"),
        }
        let mut line = Line { shape: new.shape, number: new.number, ..self.line(unit, start) };
        if (old.role, old.depth) != (new.shape.role, new.shape.depth) {
            (line.bullet, line.old_number) = (None, 0);
            let stays_task = old.role == new.shape.role && old.list() == Some(List::Tasks);
            self.batch.notices.add_if(stays_task, Notice::MovedTask);
        }
        if old.role == Role::Code {
            line.starts_with_tab = new.texts().any(|text| text.as_str().starts_with('\t'));
        }
        self.lines.push(line);
        Ok(())
    }

    fn line(&self, unit: &Unit, start: u32) -> Line {
        let shape = unit.shape.unwrap_or_default();
        let pinned = match (unit.paragraph(), unit.bullet) {
            (Some(_), Some(bullet)) if shape.list().is_some() => {
                !bullet.is_standard || self.is_shared[bullet.list]
            }
            (Some(paragraph), None) if unit.blocks.len() == 1 && unit.shape.is_some() => {
                paragraph.indent_start != look::indent(shape)
            }
            _ => true,
        };
        Line {
            indexes: start..self.batch.now(unit.indexes().end),
            shape,
            number: unit.number,
            old_number: unit.number,
            bullet: unit.bullet,
            pinned,
            starts_with_tab: starts_with(&unit.blocks[0], '\t'),
        }
    }

    /// Changes only those parts of a paragraph's style that show in Markdown.
    fn reshape(&mut self, unit: &Unit, start: u32, old: Shape, new: Shape) {
        let stays_heading = unit.heading_level().is_some() && matches!(new.role, Role::Heading(_));
        let loses_bullet = unit.bullet.is_some() && new.list().is_none() && !stays_heading;
        if loses_bullet {
            self.batch.unbullet(start..start + 1);
        }
        let moves = loses_bullet || (old.depth, old.quoted) != (new.depth, new.quoted);
        let is_renamed = look::named_style(old) != look::named_style(new);
        let fields = [
            (is_renamed, "namedStyleType"),
            (old.quoted != new.quoted, "borderLeft"),
            (moves && new.list().is_none(), INDENT_FIELDS),
        ];
        let fields: Vec<_> = fields.iter().filter(|field| field.0).map(|field| field.1).collect();
        let format = ParagraphFormat {
            named_style: is_renamed.then(|| look::named_style(new)),
            border_left: look::quote_border(new),
            ..look::indents(new)
        };
        self.batch.style_paragraphs(start..start + 1, format, &fields.join(","));
    }

    /// Removes what shows of the units `gap`, and writes `blocks` there. The unit after the gap
    /// becomes `next`.
    pub fn replace(&mut self, gap: Range<usize>, blocks: &[&Block], next: Option<&Block>) {
        // An item that is split off one like it is in the same list, whatever its markers are.
        // A task is not, since it could come with the other's tick.
        let is_like = |block: &Block, shape: Shape| {
            block.shape == shape && shape.list().is_some_and(|list| list != List::Tasks)
        };
        let before = self.lines.last().filter(|line| line.bullet.is_some()).cloned();
        let follows = |block: &&&Block| {
            block.number != 1 && before.as_ref().is_some_and(|line| is_like(block, line.shape))
        };
        let (leading, rest) = blocks.split_at(blocks.iter().take_while(follows).count());
        let next = next.filter(|next| self.units[gap.end].shape == Some(next.shape));
        let afters =
            next.into_iter().chain(rest.iter().rev().copied()).take_while(|_| next.is_some());
        let precedes =
            |(block, after): &(&&Block, &Block)| is_like(block, after.shape) && after.number != 1;
        let trailing = rest.iter().rev().zip(afters).take_while(precedes).count();
        let (middle, trailing) = rest.split_at(rest.len() - trailing);

        if let Some(before) = before.filter(|_| !leading.is_empty()) {
            self.split(before.indexes.end - 1, before.indexes.end, leading, &before);
        }
        let removed = self.removed(gap.clone(), middle.is_empty());
        self.pass_blanks(gap.start..removed.start);
        let left = self.remove(&removed, middle.is_empty());
        if let Some(at) =
            left.or_else(|| (!middle.is_empty()).then(|| self.open(&removed, gap.end)))
        {
            fresh::clear(&mut self.batch, at);
            self.lines.extend(fresh::fill(&mut self.batch, at, middle));
        }
        self.pass_blanks(removed.end..gap.end);
        if !trailing.is_empty() {
            let start = self.batch.now(self.units[gap.end].indexes().start);
            self.split(start, start, trailing, &self.line(&self.units[gap.end], start));
        }
    }

    /// Splits the item `donor` at `at`, and writes `items` into the empty half, at `half`.
    fn split(&mut self, at: u32, half: u32, items: &[&Block], donor: &Line) {
        self.batch.insert(at, "\n".to_owned());
        let lines = fresh::fill(&mut self.batch, half, items).into_iter();
        self.lines.extend(lines.map(|line| Line {
            bullet: donor.bullet,
            pinned: donor.pinned,
            ..line
        }));
    }

    /// Notes the blanks that a list must not be laid over.
    fn pass_blanks(&mut self, blanks: Range<usize>) {
        for unit in self.units[blanks].iter().filter(|unit| starts_with(&unit.blocks[0], '\t')) {
            self.keep(unit, 0);
        }
    }

    /// The units of `gap` from the first that shows to the last. If nothing takes their place, the
    /// blank that set them off goes too.
    fn removed(&self, gap: Range<usize>, for_good: bool) -> Range<usize> {
        let mut shown = gap.clone().filter(|&unit| self.units[unit].shape.is_some());
        let Some(first) = shown.next() else { return gap.start..gap.start };
        let end = shown.next_back().unwrap_or(first) + 1;
        let is_set_off = end < gap.end || !self.is_paragraph(end);
        let takes_blank = for_good && first > gap.start && is_set_off && self.is_empty(first - 1);
        first - usize::from(takes_blank)..end
    }

    /// Deletes the units `removed`, and returns the empty paragraph that is left if one must be:
    /// Docs keeps the newline at the end of a body and before a table or a break.
    fn remove(&mut self, removed: &Range<usize>, for_good: bool) -> Option<u32> {
        let last = self.units[removed.clone()].last()?;
        let Range { start, end } = self.units[removed.start].indexes().start..last.indexes().end;
        if self.is_paragraph(removed.end) || last.paragraph().is_none() {
            self.batch.remove(start..end);
            return None;
        }
        // The paragraph before can take that newline for its own, as the first of two keeps its
        // style when they merge, unless it is empty.
        let can_merge = self.lines.last().is_some_and(|line| {
            line.indexes.end == self.batch.now(start)
                && line.indexes.len() > 1
                && matches!(line.shape.role, Role::Paragraph | Role::Item(_) | Role::Code)
        }) && self.is_paragraph(removed.start.wrapping_sub(1))
            && self.batch.is_plain_newline(start)
            && self.batch.is_plain_newline(end);
        let merges = for_good && can_merge;
        self.batch.remove(start - u32::from(merges)..end - 1);
        self.batch.lose(end - 1..end);
        (!merges).then(|| self.batch.now(end - 1))
    }

    /// An empty paragraph where the units `removed` were: the blank that is there only because
    /// Docs needs a paragraph, or else a new one.
    fn open(&mut self, removed: &Range<usize>, gap_end: usize) -> u32 {
        let next = removed.end;
        let end = self.batch.view.tab.body.end();
        let at = self.batch.now(self.units.get(next).map_or(end, |unit| unit.indexes().start));
        if next < gap_end && self.is_empty(next) && !self.is_paragraph(next + 1) {
            return at;
        }
        let before = removed.start.wrapping_sub(1);
        let splits_before = self.is_paragraph(before)
            && (!self.is_paragraph(next)
                || self.batch.is_plain_newline(self.units[before].indexes().end));
        self.batch.insert(at - u32::from(splits_before), "\n".to_owned());
        at
    }

    fn is_paragraph(&self, unit: usize) -> bool {
        self.units.get(unit).is_some_and(|unit| unit.paragraph().is_some())
    }

    fn is_empty(&self, blank: usize) -> bool {
        let indexes = self.units[blank].indexes();
        indexes.len() == 1 && self.batch.is_plain_newline(indexes.end)
    }
}
