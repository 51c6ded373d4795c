use std::ops::Range;

use capsmith::{Failure, Http, capability};

use super::inspect_document::aligned;
use super::{IndexGuard, index_range, invalid_index, other_tabs};
use crate::api::{Client, Detail, Edited, Place};
use crate::edit::wording::{self, quote};
use crate::model::{Segment, Tab, pieces};
use crate::{DeleteContentInput, DeleteContentOutput};

#[capability]
fn delete_content(input: DeleteContentInput, http: Http) -> Result<DeleteContentOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let range = index_range(input.start_index, input.end_index)?;
    let mut guard = IndexGuard::default();
    let Edited { revision_id, outcome: (deleted_text, other_tabs) } =
        client.edit(Detail::Indexed, |scope| {
            let tab = scope.only_tab()?;
            let segment =
                tab.segment(input.segment_id.as_deref().unwrap_or_default()).ok_or_else(|| {
                    let message = "That tab has no such segment. get_document lists each tab's.";
                    Failure::input("unknown_segment", message)
                })?;
            guard.check(segment, range.end)?;
            let text = removed_text(tab, segment, &range)?;
            if let Some(expected) =
                input.expected_text.as_ref().map(|text| text.replace("\r\n", "\n"))
                && expected != text
                && expected != aligned(tab, &segment.blocks, range.clone()).0
            {
                let message = format!("That range holds {}. Nothing was deleted.", quote(&text));
                return Err(Failure::input("unexpected_text", message));
            }
            Ok((vec![Place::of(tab, segment).delete(range.clone())], (text, other_tabs(scope))))
        })?;
    Ok(DeleteContentOutput {
        document_id: client.target.document_id,
        revision_id,
        deleted_text,
        other_tabs,
    })
}

fn removed_text(tab: &Tab, segment: &Segment, range: &Range<u32>) -> Result<String, Failure> {
    let kind = segment.kind.as_str();
    if range.end >= segment.end() {
        let last = segment.end().saturating_sub(1);
        let message =
            format!("end_index can be at most {last}: the {kind} keeps its final newline.");
        return Err(invalid_index(message));
    }
    if range.start == 0 && segment.id.is_empty() {
        return Err(invalid_index("The body starts at index 1."));
    }
    let (mut text, mut refusal) = (String::with_capacity(range.len()), None);
    pieces(&segment.blocks, range, &mut |piece| match piece.text {
        Some(run) => text.push_str(run),
        None if piece.is_whole() => tab.show(piece.inline, &mut text),
        None if piece.inline.is_masked() => refusal = Some(wording::masked()),
        None => {
            refusal = Some(invalid_index("That range would cut a character or an equation in two."))
        }
    });
    refusal.map_or(Ok(text), Err)
}
