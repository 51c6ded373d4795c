//! Revision ids and write control. No history is kept, so memory does not grow with writes.

use serde_json::Value;

use crate::error::{ApiError, Result, require};

#[derive(Clone)]
pub struct Revisions {
    /// The id that a loaded file came with.
    first: Option<String>,
    prefix: String,
    writes: u64,
}

impl Revisions {
    pub fn new(first: Option<String>, prefix: String) -> Self {
        Self { first, prefix, writes: 0 }
    }

    pub fn latest(&self) -> String {
        match &self.first {
            Some(first) if self.writes == 0 => first.clone(),
            _ => format!("{}{}", self.prefix, self.writes),
        }
    }

    pub fn advance(&mut self) {
        self.writes += 1;
    }

    fn issued(&self, id: &str) -> bool {
        let number = id.strip_prefix(&self.prefix).and_then(|number| number.parse::<u64>().ok());
        self.first.as_deref() == Some(id) || number.is_some_and(|number| number <= self.writes)
    }

    pub fn check(&self, control: &Value) -> Result<()> {
        if control["writeMode"] == "SUGGEST" {
            return Err(ApiError::unmodelled("writeMode SUGGEST"));
        }
        let given = |key: &str| control[key].as_str().filter(|id| !id.is_empty());
        let required = given("requiredRevisionId");
        let Some(id) = required.or(given("targetRevisionId")) else { return Ok(()) };
        require(self.issued(id), "The provided revision ID is invalid.")?;
        if id == self.latest() {
            Ok(())
        } else if required.is_some() {
            Err(ApiError::invalid(format!(
                "The required revision ID '{id}' does not match the latest revision."
            )))
        } else {
            Err(ApiError::unmodelled("a targetRevisionId that is not the latest"))
        }
    }
}
