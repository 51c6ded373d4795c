//! The two tools that change text by quoting it.

use capsmith::{Failure, Http, capability};

use super::{other_tabs, read_back};
use crate::api::{Client, Detail, Edited};
use crate::edit::{Anchor, Edit, Editor, Occurrences, nearest};
use crate::{
    ApplyTextEditsInput, ApplyTextEditsOutput, ReplaceTextInput, ReplaceTextOutput, TextEdit,
};

#[capability]
fn apply_text_edits(
    input: ApplyTextEditsInput,
    http: Http,
) -> Result<ApplyTextEditsOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let edits = Vec::from_iter(input.edits.iter().map(|edit: &TextEdit| {
        let occurrences = if edit.replace_all { Occurrences::AtLeastOne } else { Occurrences::One };
        Edit::new(Anchor::new(&edit.find, edit.match_case), &edit.replace, occurrences)
    }));
    let Edited { revision_id, outcome: (replaced, expectation, other_tabs) } =
        client.edit(Detail::Indexed, |scope| {
            let editor = Editor::apply(scope, &edits, input.allow_loss)?;
            let outcome = (editor.replaced, editor.expectation(), other_tabs(scope));
            Ok((editor.into_requests(), outcome))
        })?;
    let failure = match expectation.is_empty() {
        true => None,
        false => read_back(&client, Detail::Text, &|scope| expectation.is_met(scope)),
    };
    Ok(ApplyTextEditsOutput {
        document_id: client.target.document_id,
        revision_id,
        edits_applied: edits.len() as i64,
        occurrences_changed: replaced as i64,
        verified: failure.is_none(),
        failure,
        other_tabs,
    })
}

#[capability]
fn replace_text(input: ReplaceTextInput, http: Http) -> Result<ReplaceTextOutput, Failure> {
    let client =
        Client::new(http, &input.document_id, input.tab_id)?.requiring(input.required_revision_id);
    let anchor = Anchor::new(&input.find, input.match_case);
    let edits = [Edit::new(anchor, &input.replace, Occurrences::Any)];
    let Edited { revision_id, outcome: (replaced, nearest_text, other_tabs) } =
        client.edit(Detail::Indexed, |scope| {
            let editor = Editor::apply(scope, &edits, input.allow_loss)?;
            let nearest = if editor.replaced == 0 { nearest(scope, &input.find) } else { None };
            let outcome = (editor.replaced, nearest, other_tabs(scope));
            Ok((editor.into_requests(), outcome))
        })?;
    Ok(ReplaceTextOutput {
        document_id: client.target.document_id,
        revision_id,
        occurrences_changed: replaced as i64,
        nearest_text,
        other_tabs,
    })
}
