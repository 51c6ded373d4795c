//! Tables, and their rows and columns.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value, json};

use super::content::unlink;
use super::target::{Target, natural};
use crate::error::{ApiError, Result, require};
use crate::model::{
    Document, Kind, Object, Piece, Role, child, count, defaults, items, named_style_of, object,
};

const MAX_NEW_CELLS: usize = 500_000;
const MAX_NESTING: isize = 12;

/// A table in the document. Positions are looked up afresh, so they stay true as it is edited.
pub struct Table<'a> {
    pub target: Target<'a>,
    pub start: usize,
    pub rows: usize,
    pub columns: usize,
    merged: bool,
}

impl<'a> Table<'a> {
    /// The table at the `tableStartLocation` of `place`.
    pub fn find(document: &'a mut Document, place: &Value) -> Result<Self> {
        let (target, start) = document.location(&place["tableStartLocation"])?;
        let piece = target.rope().at(start);
        let Kind::TableStart { merged } = piece.kind else {
            return Err(ApiError::invalid("The provided table start location is invalid."));
        };
        let (rows, columns) = (count(piece.field("rows")), count(piece.field("columns")));
        Ok(Self { target, start, rows, columns, merged })
    }

    /// The table, row and column at the `tableCellLocation` of `place`.
    pub fn find_cell(document: &'a mut Document, place: &Value) -> Result<(Self, usize, usize)> {
        let location = &place["tableCellLocation"];
        let table = Self::find(document, location)?;
        let row = within(&location["rowIndex"], table.rows, "row")?;
        let column = within(&location["columnIndex"], table.columns, "column")?;
        Ok((table, row, column))
    }

    fn find_for_reshaping(
        document: &'a mut Document,
        request: &Value,
    ) -> Result<(Self, usize, usize)> {
        match Self::find_cell(document, request)? {
            (Self { merged: true, .. }, ..) => {
                Err(ApiError::unmodelled("adding or removing rows and columns among merged cells"))
            }
            found => Ok(found),
        }
    }

    fn slot(&self, n: usize) -> usize {
        self.target.rope().slot(self.start + 1, n).expect("a table has an end")
    }

    /// One past the last row is the table's closing marker.
    pub fn row_start(&self, row: usize) -> usize {
        self.slot(row * (self.columns + 1))
    }

    /// One past the last column is the row's end.
    pub fn cell_start(&self, row: usize, column: usize) -> usize {
        self.slot(row * (self.columns + 1) + 1 + column)
    }

    fn span(&self) -> Range<usize> {
        self.start..self.row_start(self.rows) + 1
    }

    /// The fields of the table, row or cell that starts at `index`.
    pub fn fields_mut(&mut self, index: usize) -> &mut Object {
        Arc::make_mut(&mut self.target.rope_mut().at_mut(index).fields)
    }

    pub fn change_columns(&mut self, change: impl FnOnce(&mut Vec<Value>)) {
        let (start, columns) = (self.start, self.columns);
        let fields = self.fields_mut(start);
        let style = child(fields, "tableStyle");
        let mut list = items(&style.remove("tableColumnProperties").unwrap_or_default()).to_vec();
        list.resize_with(columns, even_column);
        change(&mut list);
        let columns = list.len();
        style.insert("tableColumnProperties".to_owned(), list.into());
        fields["columns"] = columns.into();
    }

    fn set_rows(&mut self, rows: usize) {
        self.fields_mut(self.start)["rows"] = rows.into();
    }

    /// An empty cell in the style of the given one.
    fn cell_like(&self, row: usize, column: usize) -> [Piece; 2] {
        let rope = self.target.rope();
        let start = self.cell_start(row, column);
        let last = rope.at(self.cell_start(row, column + 1) - 1);
        let newline = Kind::Newline(cell_paragraph(&self.target));
        [unsuggested(rope.at(start)), Piece::new(newline, defaults::run(last.style()))]
    }
}

pub fn within(index: &Value, length: usize, what: &str) -> Result<usize> {
    let index = natural(index)?;
    require(
        index < length,
        format_args!("The {what} index {index} is outside the table, which has {length}."),
    )?;
    Ok(index)
}

fn unsuggested(marker: &Piece) -> Piece {
    let mut fields = Object::clone(&marker.fields);
    fields.retain(|key, _| !key.starts_with("suggested"));
    Piece::new(marker.kind.clone(), fields)
}

fn even_column() -> Value {
    json!({"widthType": "EVENLY_DISTRIBUTED"})
}

fn cell_paragraph(target: &Target) -> Arc<Object> {
    let mut style = object(target.tab.named_style("NORMAL_TEXT")["paragraphStyle"].clone());
    style.extend(object(json!({"lineSpacing": 100, "avoidWidowAndOrphan": false})));
    defaults::paragraph(style.into())
}

/// New cells are normal text that looks like the text at `index`, even if that is a heading.
fn cell_text_style(target: &Target, index: usize) -> Object {
    let mut own = target.style_at(index);
    unlink(&mut own);
    let mut style = target.tab.inherited_style(named_style_of(target.rope().paragraph(index)));
    style.extend(own);
    let normal = target.tab.inherited_style("NORMAL_TEXT");
    style.retain(|name, value| normal.get(name) != Some(value));
    style
}

pub fn insert(document: &mut Document, request: &Value) -> Result<()> {
    let (mut target, index) = document.insertion_point(request)?;
    let (rows, columns) = (count(&request["rows"]), count(&request["columns"]));
    require(rows > 0 && columns > 0, "A table must have at least one row and one column.")?;
    require(target.role() != Role::Footnote, "Tables cannot be inserted inside a footnote.")?;
    if rows.saturating_mul(columns) > MAX_NEW_CELLS || target.rope().depth(index) >= MAX_NESTING {
        return Err(ApiError::unmodelled(format_args!(
            "a table of more than {MAX_NEW_CELLS} cells, or one nested more than {MAX_NESTING} deep"
        )));
    }
    let table = json!({
        "rows": rows,
        "columns": columns,
        "tableStyle": {"tableColumnProperties": vec![even_column(); columns]},
    });
    let row_style = json!({"tableRowStyle": {"minRowHeight": defaults::points(0)}});
    let row = Piece::new(Kind::RowStart, object(row_style));
    let cell = [
        Piece::new(Kind::CellStart, object(json!({"tableCellStyle": defaults::cell_style()}))),
        Piece::new(
            Kind::Newline(cell_paragraph(&target)),
            defaults::run(cell_text_style(&target, index)),
        ),
    ];
    let mut pieces = target.newline(index);
    pieces.push(Piece::new(Kind::TableStart { merged: false }, object(table)));
    for _ in 0..rows {
        pieces.push(row.clone());
        pieces.extend((0..columns).flat_map(|_| cell.clone()));
    }
    pieces.push(Piece::new(Kind::End, Object::new()));
    target.insert(index, pieces)
}

pub fn insert_row(document: &mut Document, request: &Value) -> Result<()> {
    let (mut table, row, _) = Table::find_for_reshaping(document, request)?;
    let below = request["insertBelow"] == true;
    let mut marker = unsuggested(table.target.rope().at(table.row_start(row)));
    if below {
        child(Arc::make_mut(&mut marker.fields), "tableRowStyle").remove("tableHeader");
    }
    let mut pieces = vec![marker];
    pieces.extend((0..table.columns).flat_map(|column| table.cell_like(row, column)));
    table.target.insert_verbatim(table.row_start(row + usize::from(below)), pieces)?;
    table.set_rows(table.rows + 1);
    Ok(())
}

pub fn insert_column(document: &mut Document, request: &Value) -> Result<()> {
    let (mut table, _, column) = Table::find_for_reshaping(document, request)?;
    let position = column + usize::from(request["insertRight"] == true);
    for row in (0..table.rows).rev() {
        let cell = table.cell_like(row, column);
        table.target.insert_verbatim(table.cell_start(row, position), cell.into())?;
    }
    table.change_columns(|columns| columns.insert(position, columns[column].clone()));
    Ok(())
}

pub fn delete_row(document: &mut Document, request: &Value) -> Result<()> {
    let (mut table, row, _) = Table::find_for_reshaping(document, request)?;
    if table.rows == 1 {
        table.target.delete_verbatim(table.span());
    } else {
        table.target.delete_verbatim(table.row_start(row)..table.row_start(row + 1));
        table.set_rows(table.rows - 1);
    }
    Ok(())
}

pub fn delete_column(document: &mut Document, request: &Value) -> Result<()> {
    let (mut table, _, column) = Table::find_for_reshaping(document, request)?;
    if table.columns == 1 {
        table.target.delete_verbatim(table.span());
        return Ok(());
    }
    for row in (0..table.rows).rev() {
        table
            .target
            .delete_verbatim(table.cell_start(row, column)..table.cell_start(row, column + 1));
    }
    table.change_columns(|columns| drop(columns.remove(column)));
    Ok(())
}
