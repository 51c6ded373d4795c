//! `documents.batchUpdate`: each kind of request, applied to the model.

mod content;
mod elements;
mod lists;
mod named_ranges;
mod replace;
mod segments;
mod styles;
mod table_styles;
mod tables;
mod tabs;
mod target;
mod update;

use serde_json::{Value, json};

use crate::error::{ApiError, Result, require};
use crate::model::{Document, Role, items};

/// Applies a body that [`crate::schema::check`] has passed: all of it, or none.
pub fn batch_update(document: &mut Document, body: &Value) -> Result<Value> {
    let requests = items(&body["requests"]);
    require(!requests.is_empty(), "Must specify at least one request.")?;
    document.revisions.check(&body["writeControl"])?;
    let mut draft = document.clone();
    let mut replies = Vec::new();
    for (n, request) in requests.iter().enumerate() {
        let Some((kind, request)) = request.as_object().and_then(|kinds| kinds.iter().next())
        else {
            return Err(ApiError::invalid(format!("Invalid requests[{n}]: No request set.")));
        };
        let reply = apply(&mut draft, kind, request).map_err(|mut error| {
            if error.code == 400 {
                error.message = format!("Invalid requests[{n}].{kind}: {}", error.message);
            }
            error
        })?;
        replies.push(reply.map_or_else(|| json!({}), |reply| json!({kind: reply})));
    }
    draft.revisions.advance();
    *document = draft;
    let control = json!({"requiredRevisionId": document.revisions.latest()});
    Ok(json!({"documentId": document.id, "replies": replies, "writeControl": control}))
}

fn apply(document: &mut Document, kind: &str, request: &Value) -> Result<Option<Value>> {
    let reply = match kind {
        "addDocumentTab" => tabs::add(document, request),
        "createFooter" => segments::create(document, request, Role::Footer),
        "createFootnote" => segments::create_footnote(document, request),
        "createHeader" => segments::create(document, request, Role::Header),
        "createNamedRange" => named_ranges::create(document, request),
        "insertInlineImage" => elements::insert_image(document, request),
        "replaceAllText" => replace::replace_all(document, request),
        _ => return apply_without_reply(document, kind, request).map(|()| None),
    };
    reply.map(Some)
}

fn apply_without_reply(document: &mut Document, kind: &str, request: &Value) -> Result<()> {
    match kind {
        "createParagraphBullets" => lists::create(document, request),
        "deleteContentRange" => content::delete_range(document, request),
        "deleteFooter" => segments::delete(document, request, Role::Footer),
        "deleteHeader" => segments::delete(document, request, Role::Header),
        "deleteNamedRange" => named_ranges::delete(document, request),
        "deleteParagraphBullets" => lists::delete(document, request),
        "deleteTab" => tabs::delete(document, request),
        "deleteTableColumn" => tables::delete_column(document, request),
        "deleteTableRow" => tables::delete_row(document, request),
        "insertDate" => elements::insert_date(document, request),
        "insertPageBreak" => elements::insert_page_break(document, request),
        "insertPerson" => elements::insert_person(document, request),
        "insertSectionBreak" => elements::insert_section_break(document, request),
        "insertTable" => tables::insert(document, request),
        "insertTableColumn" => tables::insert_column(document, request),
        "insertTableRow" => tables::insert_row(document, request),
        "insertText" => content::insert_text(document, request),
        "pinTableHeaderRows" => table_styles::pin_header_rows(document, request),
        "replaceNamedRangeContent" => named_ranges::replace_content(document, request),
        "updateDocumentStyle" => styles::update_document(document, request),
        "updateDocumentTabProperties" => tabs::update(document, request),
        "updateParagraphStyle" => styles::update_paragraphs(document, request),
        "updateTableCellStyle" => table_styles::update_cells(document, request),
        "updateTableColumnProperties" => table_styles::update_columns(document, request),
        "updateTableRowStyle" => table_styles::update_rows(document, request),
        "updateTextStyle" => styles::update_text(document, request),
        _ => Err(ApiError::unmodelled(kind)),
    }
}
