use capsmith::{Failure, Http, capability};

use super::other_tabs;
use crate::api::{Client, Detail, Scope};
use crate::model::{InlineKind, SegmentKind, Tab, walk};
use crate::{ReadContentInput, ReadContentOutput};

#[capability]
fn read_content(input: ReadContentInput, http: Http) -> Result<ReadContentOutput, Failure> {
    let client = Client::new(http, &input.document_id, input.tab_id)?;
    client.read(Detail::Text, |scope| {
        Ok(ReadContentOutput {
            document_id: client.target.document_id.clone(),
            revision_id: (&scope.document.revision_id).into(),
            title: (&scope.document.title).into(),
            content: content(scope),
            other_tabs: other_tabs(scope),
        })
    })
}

/// All the text of the tabs covered.
pub(super) fn content(scope: Scope) -> String {
    let mut out = String::with_capacity(room(scope));
    for tab in scope.tabs {
        if scope.tabs.len() > 1 {
            let gap = if out.is_empty() { "" } else { "\n" };
            out.extend([gap, "=== ", &tab.title, " (", &tab.id, ") ===\n"]);
        }
        tab.show_blocks(&tab.body.blocks, &mut out);
        show_margins(tab, &mut out);
    }
    out
}

/// Enough for the text and a good many labels: doubling a long string would exhaust a guest.
fn room(scope: Scope) -> usize {
    let mut bytes = 0;
    for (_, segment) in scope.segments() {
        walk(&segment.blocks, &mut |block| {
            for inline in block.paragraph().map_or(&[][..], |paragraph| &paragraph.inlines) {
                bytes += inline.text.len() + inline.target.len();
            }
        });
    }
    bytes + bytes / 32 + 1024
}

fn show_margins(tab: &Tab, out: &mut String) {
    let mut footnotes = Vec::new();
    for segment in &tab.margins {
        if segment.kind == SegmentKind::Footnote {
            footnotes.push(Some(segment));
            continue;
        }
        let mut text = String::new();
        tab.show_blocks(&segment.blocks, &mut text);
        if !text.trim().is_empty() {
            out.extend(["\n[", segment.kind.as_str(), "]\n", &text]);
        }
    }
    if footnotes.is_empty() {
        return;
    }
    out.push('\n');
    let first = tab.margins.len() - footnotes.len();
    walk(&tab.body.blocks, &mut |block| {
        let inlines = block.paragraph().map_or(&[][..], |paragraph| &paragraph.inlines);
        for reference in inlines.iter().filter(|i| i.kind == InlineKind::FootnoteReference) {
            let position =
                tab.margins[first..].binary_search_by(|note| note.id.cmp(&reference.target));
            if let Some(note) = position.ok().and_then(|position| footnotes[position].take()) {
                out.extend(["[^", &reference.text, "]:"]);
                tab.show_blocks(&note.blocks, out);
            }
        }
    });
    for unreferenced in footnotes.into_iter().flatten() {
        out.push_str("[footnote]:");
        tab.show_blocks(&unreferenced.blocks, out);
    }
}
