//! The part of a tab that a call means, as Markdown's blocks.

mod heading;
mod source;
mod units;

use std::collections::BinaryHeap;
use std::mem;
use std::ops::Range;

use capsmith::Failure;

use super::block::{Alignment, Block, Content, Role, Table};
use super::look;
use super::render::Renderer;
use super::text::{Marks, Object, Text};
use crate::api::Scope;
use crate::model::{self, BlockKind, InlineKind, Segment, SegmentKind, Tab, walk};
use heading::Heading;
pub use source::{Measure, Reading, Source};
pub use units::{Membership, Unit, starts_with};

pub struct View<'d> {
    pub tab: &'d Tab<'d>,
    /// All of the body.
    pub units: Vec<Unit<'d>>,
    /// Those of them that the call means.
    pub target: Range<usize>,
    /// The ids of the target's footnotes, in order. They are numbered within the target, so that
    /// a new one elsewhere changes nothing in it.
    footnotes: Vec<&'d str>,
    footnote_places: Vec<(&'d str, usize)>,
    first_label: usize,
}

impl<'d> View<'d> {
    /// The one section under `heading`, or else each of `tabs` whole.
    pub fn all(tabs: &'d [Tab<'d>], heading: Option<&str>) -> Result<Vec<Self>, Failure> {
        let mut views: Vec<_> = tabs.iter().map(Self::whole).collect();
        if let Some(heading) = heading {
            let (view, unit) = heading::find(&views, heading)?;
            views = vec![views.swap_remove(view).under(unit)];
        }
        let mut first_label = 1;
        for view in &mut views {
            view.number_footnotes(first_label);
            first_label += view.footnotes.len();
        }
        Ok(views)
    }

    fn whole(tab: &'d Tab<'d>) -> Self {
        let units = units::units(tab);
        let target = 0..units.len();
        Self { tab, units, target, footnotes: vec![], footnote_places: vec![], first_label: 1 }
    }

    fn under(self, heading: usize) -> Self {
        let level = self.units[heading].heading_level();
        let ends = |unit: &Unit| unit.heading_level().is_some() && unit.heading_level() <= level;
        let end = (heading + 1..self.units.len()).find(|&unit| ends(&self.units[unit]));
        Self { target: heading + 1..end.unwrap_or(self.units.len()), ..self }
    }

    fn number_footnotes(&mut self, first_label: usize) {
        self.footnotes = self.shown().flat_map(footnote_ids).collect();
        self.footnote_places = sorted(self.footnotes.iter().copied());
        self.first_label = first_label;
    }

    /// The place among the target's footnotes of the one with this id.
    pub fn place_of(&self, footnote_id: &str) -> usize {
        let found = self.footnote_places.partition_point(|(id, _)| *id < footnote_id);
        self.footnote_places.get(found).map_or(0, |found| found.1)
    }

    fn label(&self, footnote_id: &str) -> String {
        (self.first_label + self.place_of(footnote_id)).to_string()
    }

    /// The place among the target's footnotes of the one that shows as `label`.
    pub fn footnote_place(&self, label: &str) -> Option<usize> {
        let number = label.parse::<usize>().ok().filter(|number| number.to_string() == label)?;
        number.checked_sub(self.first_label).filter(|place| *place < self.footnotes.len())
    }

    pub fn footnote(&self, place: usize) -> Option<&'d Segment<'d>> {
        self.footnote_by_id(self.footnotes[place])
    }

    pub fn footnote_count(&self) -> usize {
        self.footnotes.len()
    }

    fn footnote_by_id(&self, id: &str) -> Option<&'d Segment<'d>> {
        let is_before = |margin: &Segment| margin.kind != SegmentKind::Footnote || *margin.id < *id;
        self.tab.margins.get(self.tab.margins.partition_point(is_before)).filter(|it| *it.id == *id)
    }

    /// The target's units, less the blanks.
    pub fn shown(&self) -> impl Iterator<Item = &Unit<'d>> {
        self.units[self.target.clone()].iter().filter(|unit| unit.shape.is_some())
    }

    /// The headings in the target.
    pub fn headings(&self) -> impl Iterator<Item = Heading> {
        self.target.clone().filter_map(|unit| {
            let level = self.units[unit].heading_level()?;
            let words = self.source(self.units[unit].blocks, Reading::Lines).text.words();
            Some(Heading { unit, level, words: source::label(&words) })
        })
    }

    /// `scope`, narrowed to this view's tab.
    pub fn scope(&self, scope: Scope<'d>) -> Scope<'d> {
        Scope { tabs: std::slice::from_ref(self.tab), ..scope }
    }

    pub fn block(&self, unit: &Unit) -> Block {
        let shape = unit.shape.unwrap_or_default();
        let alone = |kind, label| {
            let mut text = Text::default();
            text.push_object(Object::named(kind, label), Marks::NONE);
            Content::Text(text)
        };
        let content = match &unit.blocks[0].kind {
            BlockKind::Table(table) => Content::Table(self.table(table)),
            BlockKind::Contents(_) => alone("contents", "table of contents"),
            BlockKind::SectionBreak => alone("section-break", "section break"),
            BlockKind::Paragraph(_) if shape.role == Role::Rule => Content::Text(Text::default()),
            BlockKind::Paragraph(_) => {
                Content::Text(self.source(unit.lines(), unit.reading()).text)
            }
        };
        Block { number: unit.number, ..Block::new(shape, content) }
    }

    pub fn table(&self, table: &model::Table) -> Table {
        let width = table.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let alignment = |column: usize| {
            let cell = table.rows.first()?.cells.get(column)?;
            Some(look::alignment(cell.blocks.first()?.paragraph()?))
        };
        let row = |row: &model::Row| {
            let text = |cell: &model::Cell| self.source(&cell.blocks, Reading::Lines).text;
            (0..width).map(|column| row.cells.get(column).map(text).unwrap_or_default()).collect()
        };
        Table {
            columns: (0..width)
                .map(|column| alignment(column).unwrap_or(Alignment::Start))
                .collect(),
            rows: table.rows.iter().map(row).collect(),
        }
    }

    /// The target as Markdown, in pieces that end between blocks. `visit` sees each block.
    pub fn markdown(&self, mut visit: impl FnMut(&Block)) -> impl Iterator<Item = String> {
        let mut renderer = Renderer::default();
        self.shown().map(Some).chain([None]).map(move |unit| {
            let Some(unit) = unit else { return mem::take(&mut renderer).finish() };
            let block = self.block(unit);
            visit(&block);
            let piece = renderer.block(&block);
            for id in footnote_ids(unit) {
                let blocks = self.footnote_by_id(id).map_or(&[][..], |footnote| &footnote.blocks);
                renderer.footnote(&self.label(id), &self.source(blocks, Reading::Lines).text);
            }
            piece
        })
    }
}

fn footnote_ids<'d>(unit: &Unit<'d>) -> Vec<&'d str> {
    let mut ids = Vec::new();
    walk(unit.blocks, &mut |block| {
        let inlines = block.paragraph().into_iter().flat_map(|paragraph| &paragraph.inlines);
        let references = inlines.filter(|inline| inline.kind == InlineKind::FootnoteReference);
        ids.extend(references.map(|reference| &*reference.target));
    });
    ids
}

/// `ids` with their places, ready for a binary search.
fn sorted<'d>(ids: impl Iterator<Item = &'d str>) -> Vec<(&'d str, usize)> {
    // A heap sorts with far less code than `sort` would add to a guest.
    ids.zip(0..).collect::<BinaryHeap<_>>().into_sorted_vec()
}
