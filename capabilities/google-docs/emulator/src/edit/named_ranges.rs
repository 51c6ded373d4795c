//! Named ranges.

use serde_json::{Value, json};

use super::content::accepted_text;
use crate::error::{Result, require};
use crate::model::{Document, NamedRange, Span, string, utf16_len};

pub fn create(document: &mut Document, request: &Value) -> Result<Value> {
    let name = string(&request["name"]).to_owned();
    require((1..=256).contains(&utf16_len(&name)), "The name must be 1 to 256 characters long.")?;
    let (target, range) = document.range(request)?;
    let id = target.ids.next("kix.");
    let spans = vec![Span { segment: target.segment, range, tab_id: None }];
    target.tab.named_ranges.push(NamedRange { id: id.clone(), name, spans });
    Ok(json!({"namedRangeId": id}))
}

/// The tab and id of each named range that a request picks, by id or by the name under `name_key`.
fn picked(document: &Document, request: &Value, name_key: &str) -> Result<Vec<(usize, String)>> {
    let (id, name) = (&request["namedRangeId"], &request[name_key]);
    require(id.is_string() || name.is_string(), "A named range ID or name must be specified.")?;
    let mut found = Vec::new();
    for tab in document.selected_tabs(request)? {
        let all = document.tabs[tab].named_ranges.iter();
        let matching = all.filter(|named| *id == named.id || *name == named.name);
        found.extend(matching.map(|named| (tab, named.id.clone())));
    }
    require(
        id.is_null() || !found.is_empty(),
        format_args!("The named range with ID {id} was not found."),
    )?;
    Ok(found)
}

pub fn delete(document: &mut Document, request: &Value) -> Result<()> {
    for (tab, id) in picked(document, request, "name")? {
        document.tabs[tab].named_ranges.retain(|named| named.id != id);
    }
    Ok(())
}

pub fn replace_content(document: &mut Document, request: &Value) -> Result<()> {
    let text = accepted_text(string(&request["text"]))?;
    for (tab, id) in picked(document, request, "namedRangeName")? {
        // Every edit moves the spans, so they are looked up again. The first gets the text, last.
        while let Some(named) = document.tabs[tab].named_ranges.iter().find(|named| named.id == id)
            && let [earlier @ .., span] = named.spans.clone().as_slice()
        {
            let mut target = document.open(tab, &span.segment);
            target.check_start(span.range.start)?;
            target.check_deletion(&span.range)?;
            if earlier.is_empty() {
                target.replace(span.range.clone(), &text)?;
                break;
            }
            target.delete(span.range.clone());
        }
    }
    Ok(())
}
