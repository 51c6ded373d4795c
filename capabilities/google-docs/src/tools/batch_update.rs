use capsmith::{Failure, Http, capability};
use serde_json::{Map, Value, json};

use crate::api::{Batch, Client};
use crate::{BatchUpdateInput, BatchUpdateOutput};

#[capability]
fn batch_update(input: BatchUpdateInput, http: Http) -> Result<BatchUpdateOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let mut requests = input.requests;
    if let Some(tab_id) = &client.target.tab_id {
        requests.iter_mut().for_each(|request| aim(request, tab_id));
    }
    let receipt = client.write_any(Batch::Raw(requests))?;
    Ok(BatchUpdateOutput {
        document_id: client.target.document_id,
        replies: receipt.replies,
        revision_id: receipt.revision_id,
    })
}

/// Names the tab wherever a request could and does not; Google would take the first tab.
fn aim(value: &mut Value, tab_id: &str) {
    for (key, value) in value.as_object_mut().into_iter().flatten() {
        let Some(fields) = value.as_object_mut() else { continue };
        match &*plain(key) {
            "location"
            | "range"
            | "endofsegmentlocation"
            | "tablestartlocation"
            | "sectionbreaklocation"
            | "deleteheader"
            | "deletefooter"
            | "deletepositionedobject"
            | "replaceimage"
            | "updatedocumentstyle"
            | "updatenamedstyle"
            | "createdropdowndefinition"
            | "deletedropdowndefinition"
            | "updatedropdownproperties"
            | "updatedropdowndefinitionproperties" => supply(fields, "tabId", tab_id.into()),
            "replacealltext" | "replacenamedrangecontent" | "deletenamedrange" => {
                supply(fields, "tabsCriteria", json!({ "tabIds": [tab_id] }));
            }
            "createheader" | "createfooter" => {
                supply(fields, "sectionBreakLocation", json!({ "index": 0 }));
            }
            _ => {}
        }
        aim(value, tab_id);
    }
}

fn supply(fields: &mut Map<String, Value>, key: &str, value: Value) {
    if !fields.keys().any(|given| plain(given) == plain(key)) {
        fields.insert(key.to_owned(), value);
    }
}

/// Google takes `tab_id` as well as `tabId`.
fn plain(key: &str) -> String {
    key.to_ascii_lowercase().replace('_', "")
}
