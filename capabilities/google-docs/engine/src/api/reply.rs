//! What Google sends back.

use capsmith::Failure;
use capsmith::http::Response;
use serde_json::Value;
use simdutf8::basic::from_utf8;

use super::refusal;
use crate::model::Document;
use crate::model::fields::{Fields, Next, Text, fields, parse};

/// The body of a successful response.
pub(super) struct Reply(Vec<u8>);

impl Reply {
    pub fn new(response: Response) -> Result<Self, Failure> {
        if !response.is_success() {
            return Err(refusal::refused(&response));
        }
        Ok(Self(response.body))
    }

    pub fn document(&self) -> Result<Document<'_>, Failure> {
        let json = from_utf8(&self.0).map_err(refusal::unreadable)?;
        Document::parse(json).map_err(refusal::unreadable)
    }

    pub fn receipt(&self) -> Result<Receipt, Failure> {
        let json = from_utf8(&self.0).map_err(refusal::unconfirmed)?;
        Receipt::parse(json).map_err(refusal::unconfirmed)
    }

    /// Memory to hold beside the reply. A guest has room for one long reply, so the next must fit
    /// where this one was, and after an edit it is a little longer.
    pub fn spare_room(&self) -> Vec<u8> {
        std::hint::black_box(Vec::with_capacity(self.0.len() / 16))
    }
}

/// What Google says after a write, or after refusing anything.
#[derive(Default)]
pub struct Receipt {
    pub document_id: String,
    pub title: String,
    pub revision_id: String,
    pub replies: Vec<Value>,
    pub(super) message: String,
}

impl Receipt {
    pub(super) fn parse(json: &str) -> serde_json::Result<Self> {
        let mut receipt = Self::default();
        parse(json, &mut receipt).map(|()| receipt)
    }
}

fields!(Receipt, |receipt, value| {
    "writeControl" | "error" => value.merge(receipt),
    "documentId" => receipt.document_id = value.string(),
    "title" => receipt.title = value.string(),
    "revisionId" | "requiredRevisionId" => receipt.revision_id = value.string(),
    "message" => receipt.message = value.string(),
    "replies" => if let Value::Array(replies) = value.json() { receipt.replies = replies },
});
