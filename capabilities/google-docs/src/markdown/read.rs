//! The `read_markdown` tool.

use capsmith::{Failure, Http, capability};

use super::page::page;
use super::view::View;
use crate::api::{Client, Detail};
use crate::model::{SegmentKind, Tab};
use crate::tools::other_tabs;
use crate::{ReadMarkdownInput, ReadMarkdownOutput};

/// The most headings that an outline lists.
const OUTLINE: usize = 200;

#[capability]
fn read_markdown(input: ReadMarkdownInput, http: Http) -> Result<ReadMarkdownOutput, Failure> {
    let client = Client::new(http, &input.document_id, input.tab_id)?;
    let heading = input.heading.as_deref().filter(|heading| !heading.is_empty());
    let cursor = input.cursor.as_deref().filter(|cursor| !cursor.is_empty());
    let max_bytes = usize::try_from(input.max_bytes).unwrap_or(usize::MAX);
    client.read(Detail::Styled, |scope| {
        let views = View::all(scope.tabs, heading)?;
        let pieces = views.iter().enumerate().flat_map(|(place, view)| {
            let gap = if place > 0 { "\n" } else { "" };
            let title = (views.len() > 1).then(|| format!("{gap}{}\n\n", tab_mark(view.tab)));
            title.into_iter().chain(view.markdown(|_| ()))
        });
        let page = page(pieces, cursor, max_bytes)?;
        let has_outline = cursor.is_none() && page.next_cursor.is_some();
        let margins = (cursor.is_none() && heading.is_none()).then(|| margins(scope.tabs));
        Ok(ReadMarkdownOutput {
            document_id: client.target.document_id.clone(),
            revision_id: (&scope.document.revision_id).into(),
            title: (&scope.document.title).into(),
            markdown: page.markdown,
            base: page.base,
            next_cursor: page.next_cursor,
            outline: has_outline.then(|| outline(&views)),
            headers_and_footers: margins.filter(|margins| !margins.is_empty()),
            other_tabs: other_tabs(if let [view] = &views[..] { view.scope(scope) } else { scope }),
        })
    })
}

fn tab_mark(tab: &Tab) -> String {
    format!("<!-- tab {}: {} -->", &*tab.id, tab.title.replace("-->", "--&gt;"))
}

/// Where there are too many headings, the deepest levels are left out, and then the last ones.
fn outline(views: &[View]) -> Vec<String> {
    let mut lines = Vec::new();
    for view in views {
        lines.extend((views.len() > 1).then(|| (0, tab_mark(view.tab))));
        lines.extend(view.headings().map(|heading| (heading.level, heading.to_string())));
    }
    let count = |deepest| lines.iter().filter(|(level, _)| *level <= deepest).count();
    let is_last = |&level: &u8| count(level) > views.len() && count(level + 1) > OUTLINE;
    let deepest = (1..6).find(is_last).unwrap_or(6);
    let total = lines.len();
    let kept = lines.into_iter().filter(|(level, _)| *level <= deepest).take(OUTLINE);
    let mut outline: Vec<_> = kept.map(|(_, line)| line).collect();
    if outline.len() < total {
        outline.push(format!("<!-- and {} more -->", total - outline.len()));
    }
    outline
}

fn margins(tabs: &[Tab]) -> Vec<String> {
    let mut margins = Vec::new();
    for tab in tabs {
        for segment in tab.margins.iter().filter(|it| it.kind != SegmentKind::Footnote) {
            let mut text = String::new();
            tab.show_blocks(&segment.blocks, &mut text);
            if !text.trim().is_empty() {
                margins.push(format!("{}: {}", segment.kind.as_str(), text.trim()));
            }
        }
    }
    margins
}
