//! The `write_markdown` tool.

use capsmith::{Failure, Http, capability};

use super::parse::parse;
use super::plan;
use super::view::View;
use crate::api::{Client, Detail};
use crate::tools::other_tabs;
use crate::{WriteMarkdownInput, WriteMarkdownOutput, WriteMode};

#[capability]
fn write_markdown(input: WriteMarkdownInput, http: Http) -> Result<WriteMarkdownOutput, Failure> {
    let client = Client::new(http, &input.document_id, input.tab_id)?;
    let client = client.requiring(input.required_revision_id);
    let heading = input.heading.as_deref().filter(|heading| !heading.is_empty());
    let base = input.base.as_deref().filter(|base| !base.is_empty());
    let replaces = input.mode == WriteMode::Replace;
    if replaces && base.is_none() {
        let message = "replace needs base. Read the target with read_markdown, and pass the base \
                       of its last page.";
        return Err(Failure::input("base_required", message));
    }
    let previews = input.preview == Some(true);
    // Parsed and freed before the read: a guest has no room for the parser beside the reply.
    let new = parse(&input.markdown);
    drop(input.markdown);

    let edited = client.edit(Detail::Styled, |scope| {
        let tabs = match heading {
            Some(_) => scope.tabs,
            None if replaces => std::slice::from_ref(scope.only_tab()?),
            None => &scope.tabs[..1],
        };
        let view = &View::all(tabs, heading)?[0];
        let keys = base.map(|base| plan::keys_if_unchanged(view, base)).transpose()?;
        let (requests, report) = match keys.filter(|_| replaces) {
            Some(keys) => plan::replace(view, &keys, &new)?,
            None => plan::append(view, &new),
        };
        if !report.lost.is_empty() && !previews && input.allow_loss != Some(true) {
            let message = format!(
                "Nothing was written: this removes what Markdown cannot bring back. Keep each as \
                 it was read, in its place, or set allow_loss. It would lose {}.",
                report.lost.join(", ")
            );
            return Err(Failure::input("would_lose_content", message));
        }
        let requests = if previews { Vec::new() } else { requests };
        let written = !requests.is_empty();
        Ok((requests, (written, report, other_tabs(view.scope(scope)))))
    })?;

    let (written, report, other_tabs) = edited.outcome;
    let unless_empty = |list: Vec<String>| Some(list).filter(|list| !list.is_empty());
    Ok(WriteMarkdownOutput {
        document_id: client.target.document_id,
        revision_id: edited.revision_id,
        written,
        added: report.added,
        changed: report.changed,
        removed: report.removed,
        changes: report.changes,
        lost: unless_empty(report.lost),
        warnings: unless_empty(report.notices.messages()),
        other_tabs,
    })
}
