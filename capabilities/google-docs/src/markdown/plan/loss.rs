//! What in a segment Markdown cannot bring back.

use std::ops::Range;

use crate::api::storable;
use crate::markdown::text::is_on_the_web;
use crate::model::{Block, BlockKind, Inline, InlineKind, Tab, Table, utf16_len, walk};

#[derive(Clone)]
pub struct Irreplaceable<'d> {
    indexes: Range<u32>,
    pub what: &'static str,
    /// The words that it shows or, for a footnote, its id.
    pub name: &'d str,
}

pub const FOOTNOTE: &str = "a footnote";
const SUGGESTION: &str = "a suggestion";

/// Those of some blocks, in the order of their indexes.
#[derive(Default)]
pub struct Irreplaceables<'d>(Vec<Irreplaceable<'d>>);

impl<'d> Irreplaceables<'d> {
    pub fn of(tab: &Tab, blocks: &'d [Block<'d>]) -> Self {
        let mut found = Self(Vec::new());
        walk(blocks, &mut |block| {
            let opening = block.start..block.start + 1;
            match &block.kind {
                BlockKind::Paragraph(paragraph) => {
                    paragraph.inlines.iter().for_each(|inline| found.inline(tab, inline));
                    if paragraph.has_suggested_style {
                        found.add(block.end - 1..block.end, SUGGESTION, "");
                    }
                    if !paragraph.floating.is_empty() {
                        found.add(block.end - 1..block.end, "a floating image", "");
                    }
                }
                BlockKind::Table(table) if table.suggested.any() => {
                    found.add(opening, SUGGESTION, "")
                }
                BlockKind::Table(table) if is_rigid(table) => {
                    found.add(opening, "a table with merged cells or a table inside it", "");
                }
                BlockKind::Table(_) => {}
                BlockKind::Contents(_) => found.add(opening, "a table of contents", ""),
                BlockKind::SectionBreak => found.add(opening, "a section break", ""),
            }
        });
        found
    }

    pub fn within(&self, indexes: Range<u32>) -> &[Irreplaceable<'d>] {
        let from = &self.0[self.0.partition_point(|it| it.indexes.end <= indexes.start)..];
        let overlaps = |it: &&Irreplaceable| it.indexes.start < indexes.end && !indexes.is_empty();
        &from[..from.iter().take_while(overlaps).count()]
    }

    fn add(&mut self, indexes: Range<u32>, what: &'static str, name: &'d str) {
        self.0.push(Irreplaceable { indexes, what, name });
    }

    fn inline(&mut self, tab: &Tab, inline: &'d Inline<'d>) {
        let indexes = inline.start..inline.end;
        let what = match inline.kind {
            InlineKind::FootnoteReference => return self.add(indexes, FOOTNOTE, &inline.target),
            _ if inline.suggested.any() => SUGGESTION,
            InlineKind::Text if inline.is_masked() => "text that the host has masked",
            InlineKind::Text => return self.placeholders(inline),
            InlineKind::Rule => return,
            InlineKind::Object => match tab.object(&inline.target) {
                Some(image) if is_on_the_web(&image.source_uri) => return,
                _ => "an image or a drawing",
            },
            InlineKind::PageBreak | InlineKind::ColumnBreak => "a page or column break",
            InlineKind::Equation => "an equation",
            _ => "a chip",
        };
        self.add(indexes, what, inline.text.trim());
    }

    fn placeholders(&mut self, run: &Inline) {
        if storable(&run.text).len() == run.text.len() {
            return;
        }
        let mut index = run.start;
        for character in run.text.split_inclusive(|_| true) {
            if storable(character).is_empty() {
                self.add(index..index + 1, "a chip, a symbol or a code block made in Docs", "");
            }
            index += utf16_len(character);
        }
    }
}

/// Whether `table` is more than the plain grid that Markdown shows.
pub fn is_rigid(table: &Table) -> bool {
    table.rows.iter().any(|row| row.cells.len() != table.rows[0].cells.len())
        || table.cells().any(|cell| {
            cell.row_span > 1
                || cell.column_span > 1
                || cell.blocks.iter().any(|block| block.paragraph().is_none())
        })
}
