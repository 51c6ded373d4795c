//! The styles of a table's cells, rows and columns.

use serde_json::{Value, json};

use super::tables::{Table, within};
use super::target::natural;
use super::update::Update;
use crate::error::{Result, require};
use crate::model::{Document, Object, child, count, defaults, items, object};

/// A border, its name in the cell that shares it, and the way to that cell, in Google's order.
const SHARED_BORDERS: [(&str, &str, isize, isize); 4] = [
    ("borderRight", "borderLeft", 0, 1),
    ("borderLeft", "borderRight", 0, -1),
    ("borderBottom", "borderTop", 1, 0),
    ("borderTop", "borderBottom", -1, 0),
];

impl Table<'_> {
    fn cell_style(&mut self, row: usize, column: usize) -> &mut Object {
        child(self.fields_mut(self.cell_start(row, column)), "tableCellStyle")
    }

    fn row_style(&mut self, row: usize) -> &mut Object {
        child(self.fields_mut(self.row_start(row)), "tableRowStyle")
    }
}

pub fn update_cells(document: &mut Document, request: &Value) -> Result<()> {
    let (mut table, rows, columns);
    if let Some(range) = request.get("tableRange") {
        let (row, column);
        (table, row, column) = Table::find_cell(document, range)?;
        rows = row..row + count(&range["rowSpan"]);
        columns = column..column + count(&range["columnSpan"]);
        let inside = rows.end <= table.rows && columns.end <= table.columns;
        require(inside && !rows.is_empty() && !columns.is_empty(), "The table range is invalid.")?;
    } else {
        table = Table::find(document, request)?;
        (rows, columns) = (0..table.rows, 0..table.columns);
    }
    let update =
        Update::read(request, "tableCellStyle", "TableCellStyle", &["rowSpan", "columnSpan"])?
            .with_defaults(defaults::cell_style());
    let cells = || rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)));
    for (row, column) in cells() {
        update.apply(table.cell_style(row, column));
    }
    for (border, facing, down, right) in SHARED_BORDERS {
        let Some(value) = update.values.get(border) else { continue };
        for (row, column) in cells() {
            table.cell_style(row, column).insert(border.to_owned(), value.clone());
            let row = row.checked_add_signed(down).filter(|row| *row < table.rows);
            let column = column.checked_add_signed(right).filter(|column| *column < table.columns);
            if let Some((row, column)) = row.zip(column) {
                table.cell_style(row, column).insert(facing.to_owned(), value.clone());
            }
        }
    }
    Ok(())
}

/// The rows or columns that a list of indices names: all of them, if it is empty.
fn selected(indices: &Value, length: usize, what: &str) -> Result<Vec<usize>> {
    match items(indices) {
        [] => Ok((0..length).collect()),
        indices => indices.iter().map(|index| within(index, length, what)).collect(),
    }
}

pub fn update_rows(document: &mut Document, request: &Value) -> Result<()> {
    let mut table = Table::find(document, request)?;
    let update = Update::read(request, "tableRowStyle", "TableRowStyle", &["tableHeader"])?
        .with_defaults(object(json!({"minRowHeight": defaults::points(0)})));
    for row in selected(&request["rowIndices"], table.rows, "row")? {
        update.apply(table.row_style(row));
    }
    Ok(())
}

pub fn update_columns(document: &mut Document, request: &Value) -> Result<()> {
    let mut table = Table::find(document, request)?;
    let update = Update::read(request, "tableColumnProperties", "TableColumnProperties", &[])?;
    if let Some(width) = update.values.get("width") {
        let wide_enough = width["magnitude"].as_f64().is_some_and(|points| points >= 5.0);
        require(wide_enough, "A column must be at least 5 points wide.")?;
    }
    let selected = selected(&request["columnIndices"], table.columns, "column")?;
    table.change_columns(|columns| {
        for column in selected {
            let mut properties = object(columns[column].take());
            update.apply(&mut properties);
            columns[column] = properties.into();
        }
    });
    Ok(())
}

pub fn pin_header_rows(document: &mut Document, request: &Value) -> Result<()> {
    let mut table = Table::find(document, request)?;
    let pinned = natural(&request["pinnedHeaderRowsCount"])?;
    require(pinned <= table.rows, "Cannot pin more rows than the table has.")?;
    for row in 0..table.rows {
        let style = table.row_style(row);
        style.remove("tableHeader");
        style.extend((row < pinned).then(|| ("tableHeader".to_owned(), true.into())));
    }
    Ok(())
}
