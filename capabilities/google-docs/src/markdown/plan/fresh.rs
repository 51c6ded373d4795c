//! Writes new blocks. Each stretch of them grows out of one empty paragraph, whose style is all
//! that they can inherit.

use super::batch::Batch;
use super::lists::Line;
use super::typing::Typing;
use crate::api::{ParagraphFormat, Request, TextFormat, table_length};
use crate::markdown::block::{Alignment, Block, Content, Role, Shape, Table};
use crate::markdown::look::{self, PARAGRAPH_FIELDS};
use crate::markdown::text::{Marks, Style};

/// Makes the empty paragraph at `at` a plain one.
pub fn clear(batch: &mut Batch, at: u32) {
    batch.unbullet(at..at + 1);
    let named_style = Some(look::named_style(Shape::default()));
    let format = ParagraphFormat { named_style, ..ParagraphFormat::default() };
    batch.style_paragraphs(at..at + 1, format, PARAGRAPH_FIELDS);
}

/// Writes `blocks` into the empty paragraph at `at`. Items are left with that paragraph's bullet.
pub fn fill(batch: &mut Batch, at: u32, blocks: &[&Block]) -> Vec<Line> {
    batch.requests.push(batch.place.reset_text(at..at + 1, TextFormat::default()));
    let mut typing = Typing::at(at);
    let mut lines = Vec::with_capacity(blocks.len());
    let mut is_taken = false;
    for block in blocks {
        batch.notices.extend(block.notices);
        let mut line = Line { shape: block.shape, number: block.number, ..Line::default() };
        match &block.content {
            Content::Text(text) => {
                typing.push(if is_taken { "\n" } else { "" }, Style::default());
                let start = typing.end;
                match block.shape.role {
                    Role::Code => typing.push(text.as_str(), Marks::CODE.into()),
                    _ => text.runs().for_each(|(run, style)| typing.run(batch, run, style)),
                }
                line.indexes = start..typing.end + 1;
                line.starts_with_tab = text.as_str().starts_with('\t');
            }
            Content::Table(cells) => {
                let start = typing.end + 1;
                table(batch, &mut typing, cells);
                (line.indexes, line.pinned) = (start..typing.end, true);
            }
        }
        is_taken = block.shape.role != Role::Table;
        lines.push(line);
    }
    typing.insert(batch, typing.end);

    // Styles come last, so that nothing inherits them.
    for alike in lines.chunk_by(|a, b| a.shape == b.shape) {
        let format = look::paragraph_format(alike[0].shape);
        let fields = format.fields();
        let indexes = alike[0].indexes.start..alike[alike.len() - 1].indexes.end;
        batch.style_paragraphs(indexes, format, &fields);
    }
    typing.style(batch);
    lines
}

/// Ends the paragraph being typed with a table, and carries on in the empty paragraph after it.
fn table(batch: &mut Batch, typing: &mut Typing, table: &Table) {
    let at = typing.end;
    // After the newline come the table's opening, a row's and a cell's.
    typing.insert(batch, at + 4);
    let (rows, columns) = (table.rows.len() as u32, table.columns.len() as u32);
    batch.requests.push(Request::InsertTable { location: batch.place.at(at), rows, columns });
    batch.shift += table_length(rows, columns) as i32;
    for (row, texts) in table.rows.iter().enumerate() {
        for (column, (text, &alignment)) in texts.iter().zip(&table.columns).enumerate() {
            if alignment != Alignment::Start {
                batch.style_paragraphs(
                    typing.end..typing.end + 1,
                    look::aligned(alignment),
                    "alignment",
                );
            }
            text.runs().for_each(|(run, style)| typing.run(batch, run, style));
            // A newline, then a cell's opening or the table's close; between rows, a row's too.
            let starts_row = column + 1 == texts.len() && row + 1 < table.rows.len();
            typing.insert(batch, typing.end + 2 + u32::from(starts_row));
        }
    }
}
