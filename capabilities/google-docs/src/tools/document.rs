//! Creating a document, and getting its outline.

use capsmith::{Failure, Http, capability};

use super::{segment_kind, unless_empty};
use crate::api::{Client, Detail};
use crate::model::Tab;
use crate::{
    CreateDocumentInput, CreateDocumentOutput, GetDocumentInput, GetDocumentOutput, NamedRange,
    SegmentSummary, TabSummary,
};

#[capability]
fn create_document(
    input: CreateDocumentInput,
    http: Http,
) -> Result<CreateDocumentOutput, Failure> {
    let receipt = Client::create(http, &input.title)?;
    Ok(CreateDocumentOutput {
        url: format!("https://docs.google.com/document/d/{}/edit", receipt.document_id),
        document_id: receipt.document_id,
        title: receipt.title,
        revision_id: receipt.revision_id,
    })
}

#[capability]
fn get_document(input: GetDocumentInput, http: Http) -> Result<GetDocumentOutput, Failure> {
    let client = Client::new(http, &input.document_id, input.tab_id)?;
    client.read(Detail::Outline, |scope| {
        Ok(GetDocumentOutput {
            document_id: client.target.document_id.clone(),
            revision_id: (&scope.document.revision_id).into(),
            title: (&scope.document.title).into(),
            body_length: scope.tabs[0].body.end().into(),
            tabs: tree(&scope.document.tabs),
            named_ranges: named_ranges(scope.tabs),
        })
    })
}

fn tree(tabs: &[Tab]) -> Vec<TabSummary> {
    let summary = |(position, tab): (usize, &Tab)| TabSummary {
        tab_id: (&tab.id).into(),
        title: (&tab.title).into(),
        parent_tab_id: tabs[..position]
            .iter()
            .rfind(|t| t.depth < tab.depth)
            .map(|t| (&t.id).into()),
        depth: tab.depth.into(),
        body_length: tab.body.end().into(),
        segments: Vec::from_iter(tab.margins.iter().map(|segment| SegmentSummary {
            segment: segment_kind(segment),
            segment_id: (&segment.id).into(),
            end_index: segment.end().into(),
        })),
    };
    tabs.iter().enumerate().map(summary).collect()
}

fn named_ranges(tabs: &[Tab]) -> Vec<NamedRange> {
    let mut found = Vec::new();
    for tab in tabs {
        for named in &tab.named_ranges {
            found.extend(named.ranges.iter().map(|range| NamedRange {
                name: (&named.name).into(),
                named_range_id: (&named.id).into(),
                start_index: range.start.into(),
                end_index: range.end.into(),
                tab_id: unless_empty(&tab.id),
                segment_id: unless_empty(&range.segment_id),
            }));
        }
    }
    found
}
