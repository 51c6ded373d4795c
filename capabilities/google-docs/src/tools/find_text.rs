use capsmith::{Failure, Http, capability};

use super::{other_tabs, segment_kind, unless_empty};
use crate::api::{Client, Detail};
use crate::edit::{Anchor, candidates, nearest};
use crate::{FindTextInput, FindTextOutput, Match};

/// How many characters show on each side of a match.
const CONTEXT: usize = 60;

#[capability]
fn find_text(input: FindTextInput, http: Http) -> Result<FindTextOutput, Failure> {
    let client = Client::new(http, &input.document_id, input.tab_id)?;
    let anchor = Anchor::new(&input.find, input.match_case);
    let wanted = input.skip..input.skip.saturating_add(input.max_matches);
    client.read(Detail::Indexed, |scope| {
        let (mut total, mut matches) = (0, Vec::new());
        for candidate in candidates(scope, &[&anchor]) {
            let passage = &candidate.passage;
            let mut indexer = passage.indexer();
            for range in anchor.matches(&passage.text, &|at| passage.is_grapheme_boundary(at)) {
                if wanted.contains(&total) {
                    let indexes = indexer.range(&range);
                    let (before, after) = passage.context(&range, CONTEXT);
                    matches.push(Match {
                        tab_id: (&candidate.tab.id).into(),
                        segment: segment_kind(candidate.segment),
                        segment_id: unless_empty(&candidate.segment.id),
                        start_index: indexes.start.into(),
                        end_index: indexes.end.into(),
                        before: before.to_owned(),
                        after: after.to_owned(),
                        widened: (!passage.has_indexes(&range)).then_some(true),
                        text: passage.text[range].to_owned(),
                    });
                }
                total += 1;
            }
        }
        Ok(FindTextOutput {
            document_id: client.target.document_id.clone(),
            revision_id: (&scope.document.revision_id).into(),
            total,
            matches,
            nearest_text: if total == 0 { nearest(scope, &anchor.text) } else { None },
            other_tabs: other_tabs(scope),
        })
    })
}
