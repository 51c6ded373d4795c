//! The tools that insert a table. Each is one write, whatever the table's size.

use std::ops::Range;

use capsmith::{Failure, Http, capability};

use super::{IndexGuard, insertion_index, invalid_index, other_tabs, read_back};
use crate::api::{
    Client, Detail, Edited, ParagraphFormat, Place, Request, Scope, TextFormat, cell_text_index,
    storable, table_length,
};
use crate::edit::wording::quote;
use crate::model::{Block, BlockKind, Tab, Table, utf16_len, walk};
use crate::{
    CreateTableWithDataInput, CreateTableWithDataOutput, InsertTableInput, InsertTableOutput,
    Stage, TabName,
};

#[capability]
fn insert_table(input: InsertTableInput, http: Http) -> Result<InsertTableOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let (rows, columns) = (input.rows as u32, input.columns as u32);
    let table = NewTable { rows, columns, cells: &[], bold_header: false };
    let Edited { revision_id, outcome: (indexes, other_tabs) } =
        table.write(&client, input.index)?;
    Ok(InsertTableOutput {
        document_id: client.target.document_id,
        revision_id,
        start_index: indexes.start.into(),
        end_index: indexes.end.into(),
        other_tabs,
    })
}

#[capability]
fn create_table_with_data(
    input: CreateTableWithDataInput,
    http: Http,
) -> Result<CreateTableWithDataOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let data = &input.table_data;
    let columns = data.first().map_or(0, Vec::len);
    if let Some(row) = data.iter().position(|row| row.len() != columns) {
        let message = format!(
            "table_data[{row}] has {} cells, but the first row has {columns}.",
            data[row].len()
        );
        return Err(Failure::input("invalid_table_data", message));
    }
    let cells: Vec<_> = data.iter().flatten().map(|text| storable(text).into_owned()).collect();
    let (rows, columns) = (data.len() as u32, columns as u32);
    let table = NewTable { rows, columns, cells: &cells, bold_header: input.bold_header };
    let Edited { revision_id, outcome: (indexes, other_tabs) } =
        table.write(&client, input.index)?;

    let failure = read_back(&client, Detail::Indexed, &|scope| {
        let (tab, mut is_right) = (&scope.tabs[0], false);
        walk(&tab.body.blocks, &mut |block| {
            if let (BlockKind::Table(table), true) = (&block.kind, block.start == indexes.start) {
                is_right = difference(tab, table, data).is_none();
            }
        });
        is_right
    });
    Ok(CreateTableWithDataOutput {
        document_id: client.target.document_id,
        revision_id,
        rows: rows.into(),
        columns: columns.into(),
        populated_cells: cells.iter().filter(|text| !text.is_empty()).count() as i64,
        start_index: indexes.start.into(),
        end_index: indexes.end.into(),
        verified: failure.is_none(),
        stage: if failure.is_none() { Stage::Verified } else { Stage::Written },
        failure,
        other_tabs,
    })
}

struct NewTable<'a> {
    rows: u32,
    columns: u32,
    /// Row by row; none for an empty table.
    cells: &'a [String],
    bold_header: bool,
}

/// A new table's indexes, and the tabs that it is not in.
type Placed = (Range<u32>, Option<Vec<TabName>>);

impl NewTable<'_> {
    fn write(&self, client: &Client, index: i64) -> Result<Edited<Placed>, Failure> {
        let (wanted, mut guard) = (insertion_index(index)?, IndexGuard::default());
        client.edit(Detail::Indexed, |scope| {
            let scope = Scope { tabs: &scope.tabs[..1], ..scope };
            let (tab, body) = (&scope.tabs[0], &scope.tabs[0].body);
            let last = body.end().saturating_sub(1);
            if let Some(index) = wanted {
                guard.check(body, index)?;
            }
            let index = wanted.unwrap_or(last);
            let mut around = None;
            walk(&body.blocks, &mut |block| {
                if block.paragraph().is_some() && (block.start..block.end).contains(&index) {
                    around = Some(block);
                }
            });
            let around = around.ok_or_else(|| {
                invalid_index(format!(
                    "index must be inside a paragraph, from 1 to {last}; {index} is not."
                ))
            })?;
            let (requests, indexes) = self.requests(&Place::of(tab, body), index, around);
            Ok((requests, (indexes, other_tabs(scope))))
        })
    }

    /// The requests that put the table at `index`, in the paragraph `around`, and where it lands.
    fn requests(&self, place: &Place, index: u32, around: &Block) -> (Vec<Request>, Range<u32>) {
        let Self { rows, columns, cells, .. } = *self;
        let text_index =
            |cell: u32| cell_text_index(index, columns, cell / columns, cell % columns);
        let length = |cells: &[String]| cells.iter().map(|text| utf16_len(text)).sum::<u32>();
        let end = index + table_length(rows, columns) + length(cells);

        let mut requests = vec![Request::InsertTable { location: place.at(index), rows, columns }];
        for (cell, text) in cells.iter().enumerate().rev().filter(|(_, text)| !text.is_empty()) {
            requests.push(place.insert(text_index(cell as u32), text.as_str()));
        }
        // Cells take the style of the text at `index`.
        let inside = text_index(0)..end - 1;
        requests.push(place.reset_text(inside.clone(), TextFormat::default()));
        if self.bold_header {
            let header_end = text_index(columns - 1) + length(&cells[..columns as usize]) + 1;
            let bold = TextFormat { bold: Some(true), ..TextFormat::default() };
            requests.push(place.format_text(inside.start..header_end, bold));
        }

        // An empty half of the split paragraph would stay a heading or an item of a list.
        let before = (index == around.start).then_some(index..index + 1);
        let after = (index + 1 == around.end).then_some(end..end + 1);
        let paragraph = around.paragraph().expect("a table goes into a paragraph");
        for indexes in [before, Some(inside), after].into_iter().flatten() {
            if paragraph.bullet.is_some() {
                requests
                    .push(Request::DeleteParagraphBullets { range: place.range(indexes.clone()) });
            }
            if *paragraph.named_style != *"NORMAL_TEXT" {
                let named_style = Some("NORMAL_TEXT".to_owned());
                let normal = ParagraphFormat { named_style, ..ParagraphFormat::default() };
                requests.push(place.format_paragraphs(indexes, normal));
            }
        }
        (requests, index + 1..end)
    }
}

/// The first way in which `table` differs from `expected`, apart from newlines that end a cell.
pub(super) fn difference(tab: &Tab, table: &Table, expected: &[Vec<String>]) -> Option<String> {
    if table.rows.len() != expected.len() {
        return Some(format!("It has {} rows.", table.rows.len()));
    }
    for (row, (found, expected)) in table.rows.iter().zip(expected).enumerate() {
        if found.cells.len() != expected.len() {
            return Some(format!("Row {row} has {} cells.", found.cells.len()));
        }
        for (column, (cell, expected)) in found.cells.iter().zip(expected).enumerate() {
            let mut text = String::new();
            tab.show_blocks(&cell.blocks, &mut text);
            let text = text.trim_end_matches('\n');
            if storable(text) != storable(expected).trim_end_matches('\n') {
                return Some(format!("Row {row}, column {column} holds {}.", quote(text)));
            }
        }
    }
    None
}
