use capsmith::{Failure, Http, capability};

use super::other_tabs;
use super::read_content::content;
use super::tables::difference;
use crate::api::{Client, Detail, Scope};
use crate::edit::Sieve;
use crate::edit::wording::quote;
use crate::model::BlockKind;
use crate::{Check, ExpectedTable, VerifyDocumentInput, VerifyDocumentOutput};

#[capability]
fn verify_document(
    input: VerifyDocumentInput,
    http: Http,
) -> Result<VerifyDocumentOutput, Failure> {
    let client = Client::new(http, &input.document_id, input.tab_id)?;
    client.read(Detail::Text, |scope| {
        let mut checks =
            input.expected_text.map_or_else(Vec::new, |texts| text_checks(scope, &texts));
        let tables = input.expected_tables.unwrap_or_default();
        checks.extend(
            (0..).zip(&tables).map(|(position, table)| table_check(scope, position, table)),
        );
        Ok(VerifyDocumentOutput {
            document_id: client.target.document_id.clone(),
            revision_id: (&scope.document.revision_id).into(),
            verified: checks.iter().all(|check| check.passed),
            checks,
            other_tabs: other_tabs(scope),
        })
    })
}

fn text_checks(scope: Scope, texts: &[String]) -> Vec<Check> {
    let texts: Vec<_> = texts.iter().map(|text| text.replace("\r\n", "\n")).collect();
    let found = Sieve::new(texts.iter().map(String::as_str).collect()).scan(&content(scope));
    let check = |(number, text): (usize, &String)| Check {
        expectation: format!("document contains text {}", quote(text)),
        passed: found >> number & 1 == 1,
        detail: None,
    };
    texts.iter().enumerate().map(check).collect()
}

fn table_check(scope: Scope, position: i64, expected: &ExpectedTable) -> Check {
    let wanted = expected.table_index.unwrap_or(position);
    let mut detail = Some("There is no such table.".to_owned());
    let mut number = 0;
    for tab in scope.tabs {
        for block in &tab.body.blocks {
            if let BlockKind::Table(table) = &block.kind {
                if number == wanted {
                    detail = difference(tab, table, &expected.table_data);
                }
                number += 1;
            }
        }
    }
    Check {
        expectation: format!("table {wanted} matches expected data"),
        passed: detail.is_none(),
        detail,
    }
}
