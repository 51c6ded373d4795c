//! Turns one table into another, keeping the rows, columns and words that both have.

use capsmith::Failure;

use super::batch::Batch;
use super::loss::is_rigid;
use super::typing::Typing;
use super::words;
use crate::api::{CellLocation, Request, TextFormat};
use crate::markdown::align::{self, Key, Pair, Sketch};
use crate::markdown::block::Table;
use crate::markdown::look;
use crate::markdown::text::Text;
use crate::markdown::view::Reading;
use crate::model::{self, Block};

/// Whether `table`, which reads as `old`, can become `new` without being made anew. A rigid one
/// keeps its grid, and the cells that are hidden by a merge or hold a table.
pub fn can_edit(table: &model::Table, old: &Table, new: &Table) -> bool {
    if !is_rigid(table) {
        return !old.rows.is_empty();
    }
    if old.rows.len() != new.rows.len() || old.columns.len() != new.columns.len() {
        return false;
    }
    let is_same = |row: usize, column: usize| {
        let [old, new] = [old, new].map(|table| table.rows.get(row)?.get(column));
        old == new
    };
    table.rows.iter().enumerate().all(|(row, it)| {
        it.cells.len() == old.columns.len()
            && it.cells.iter().enumerate().all(|(column, cell)| {
                let is_plain = cell.blocks.iter().all(|block| block.paragraph().is_some());
                let columns = column..column + cell.column_span.max(1) as usize;
                let rows = row..row + cell.row_span.max(1) as usize;
                let spanned = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
                spanned.skip(usize::from(is_plain)).all(|(row, column)| is_same(row, column))
            })
    })
}

pub fn edit<'d>(
    batch: &mut Batch<'_, 'd>,
    block: &Block,
    table: &'d model::Table<'d>,
    new: &Table,
) -> Result<(), Failure> {
    let old = batch.view.table(table);
    let matched = |lines: fn(&Table) -> Vec<Vec<&Text>>| match is_rigid(table) {
        true => (0..lines(new).len()).map(|line| (line, line)).collect(),
        false => pair(&lines(&old), &lines(new)),
    };
    let (row_pairs, column_pairs) = (matched(rows), matched(columns));
    let start = batch.now(block.start);
    let heights = (old.rows.len(), new.rows.len());
    let widths = (old.columns.len(), new.columns.len());
    for row in reshape(batch, start, Axis::Rows, &row_pairs, heights) {
        table.rows[row].cells.iter().for_each(|cell| batch.lose(cell.start..cell.end));
    }
    for column in reshape(batch, start, Axis::Columns, &column_pairs, widths) {
        let cells = row_pairs.iter().map(|&(row, _)| &table.rows[row].cells[column]);
        cells.for_each(|cell| batch.lose(cell.start..cell.end));
    }

    let was = |pairs: &[Pair], new: usize| {
        pairs.binary_search_by_key(&new, |pair| pair.1).ok().map(|found| pairs[found].0)
    };
    // A table, a row and a cell each open with one index, and a table closes with one.
    let mut at = start + 1;
    for (row, texts) in new.rows.iter().enumerate() {
        at += 1;
        for (column, text) in texts.iter().enumerate() {
            let (old_row, old_column) = (was(&row_pairs, row), was(&column_pairs, column));
            let text_start = at + 1;
            at = match old_row.zip(old_column).map(|(row, column)| &table.rows[row].cells[column]) {
                Some(cell) => {
                    batch.moved(cell.start, at);
                    words::edit(batch, &cell.blocks, 0..cell.blocks.len(), Reading::Lines, text)?;
                    batch.now(cell.end)
                }
                None => fill_cell(batch, text_start, text),
            };
            let alignment = new.columns[column];
            let is_new_header = row == 0 && old_row != Some(0);
            if is_new_header || old_column.map(|column| old.columns[column]) != Some(alignment) {
                batch.style_paragraphs(text_start..at, look::aligned(alignment), "alignment");
            }
        }
    }
    batch.moved(block.end, at + 1);
    Ok(())
}

/// Fills the new cell whose text starts at `start`, and returns its end.
fn fill_cell(batch: &mut Batch, start: u32, text: &Text) -> u32 {
    batch.requests.push(batch.place.reset_text(start..start + 1, TextFormat::default()));
    let mut typing = Typing::at(start);
    text.runs().for_each(|(run, style)| typing.run(batch, run, style));
    let end = typing.end + 1;
    typing.insert(batch, end);
    typing.style(batch);
    end
}

fn rows(table: &Table) -> Vec<Vec<&Text>> {
    table.rows.iter().map(|row| row.iter().collect()).collect()
}

fn columns(table: &Table) -> Vec<Vec<&Text>> {
    let column = |column| table.rows.iter().map(|row| &row[column]).collect();
    (0..table.columns.len()).map(column).collect()
}

/// Which rows, or which columns, stay. At least one does.
fn pair(old: &[Vec<&Text>], new: &[Vec<&Text>]) -> Vec<Pair> {
    let keys = |lines: &[Vec<&Text>]| -> Vec<Key> {
        lines
            .iter()
            .map(|line| Key::new(line, line.iter().any(|text| text.is_precious())))
            .collect()
    };
    let sketches = |lines: &[Vec<&Text>]| -> Vec<Sketch> {
        lines.iter().map(|line| Sketch::of(&mut line.iter().copied())).collect()
    };
    align::refine(
        &align::equal(&keys(old), &keys(new)),
        (old.len(), new.len()),
        &mut |olds, news| {
            let (old, new) = (sketches(&old[olds]), sketches(&new[news]));
            align::similar((old.len(), new.len()), &|o, n| Some(old[o].likeness(&new[n])))
        },
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Rows,
    Columns,
}

/// Deletes and inserts rows or columns around those in `pairs`, and returns the deleted ones.
fn reshape(batch: &mut Batch, table: u32, axis: Axis, pairs: &[Pair], lengths: Pair) -> Vec<usize> {
    let start = batch.place.at(table);
    let cell = |line: usize| {
        let line = line as u32;
        let (row_index, column_index) = if axis == Axis::Rows { (line, 0) } else { (0, line) };
        Box::new(CellLocation { table_start_location: start.clone(), row_index, column_index })
    };
    let mut deleted = Vec::new();
    for (olds, news, next) in align::gaps(pairs, lengths) {
        let line = news.start;
        for _ in olds.clone() {
            let table_cell_location = cell(line);
            batch.requests.push(match axis {
                Axis::Rows => Request::DeleteTableRow { table_cell_location },
                Axis::Columns => Request::DeleteTableColumn { table_cell_location },
            });
        }
        deleted.extend(olds);
        // A new line is styled like the one that it is inserted by, so the header is a last resort.
        let after = line > 1 || next.is_none();
        for _ in news {
            let table_cell_location = cell(line - usize::from(after));
            batch.requests.push(match axis {
                Axis::Rows => Request::InsertTableRow { table_cell_location, insert_below: after },
                Axis::Columns => {
                    Request::InsertTableColumn { table_cell_location, insert_right: after }
                }
            });
        }
    }
    deleted
}
