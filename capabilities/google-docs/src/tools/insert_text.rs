use capsmith::{Failure, Http, capability};

use super::insertion_index;
use crate::api::Client;
use crate::{InsertTextInput, InsertTextOutput};

#[capability]
fn insert_text(input: InsertTextInput, http: Http) -> Result<InsertTextOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let place = client.target.place(input.segment_id.as_deref());
    let request = match insertion_index(input.index)? {
        Some(index) => place.insert(index, input.text),
        None => place.append(input.text),
    };
    let revision_id = client.write(vec![request])?;
    Ok(InsertTextOutput { document_id: client.target.document_id, revision_id })
}
