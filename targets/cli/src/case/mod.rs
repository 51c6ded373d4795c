//! Test cases as files: a call, the HTTP exchanges that it makes, and how it ends.
//!
//! `--record` writes them and `capsmith-run test` runs them. docs/testing.md describes the format.

mod exchange;
mod record;

use std::path::Path;

use capsmith::__private::present;
use capsmith::{Failure, FailureKind};
use serde::{Deserialize, Serialize};

use crate::{Json, source};
pub use exchange::{Body, Exchange, Message};
pub(crate) use record::Recorder;

const VERSION: u64 = 1;

/// The contents of one file.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseFile {
    version: u64,
    pub cases: Vec<Case>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The tool's name within its package.
    pub tool: String,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    params: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    params_text: Option<String>,
    /// Handles of the credentials that the call must do without.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_secrets: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub http: Vec<Exchange>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub result: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<ExpectedFailure>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedFailure {
    pub kind: FailureKind,
    pub code: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_contains: Option<String>,
}

impl CaseFile {
    /// Reads and checks a file. An empty one has no cases.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        Self::parse(&source::read(path)?).map_err(|problem| {
            Failure::input("invalid_case", format!("{}: {problem}", path.display()))
        })
    }

    fn empty() -> Self {
        Self { version: VERSION, cases: Vec::new() }
    }

    fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        if text.trim().is_empty() {
            return Ok(Self::empty());
        }
        let wrong = |error| format!("not a case file: {error}");
        // The version comes first, since it explains whatever else is unknown in the file.
        let Versioned { version } = serde_json::from_str(text).map_err(wrong)?;
        if version != VERSION {
            return Err(format!(
                "its format is version {version}, and this program reads {VERSION}"
            ));
        }
        let file: Self = serde_json::from_str(text).map_err(wrong)?;
        for (index, case) in file.cases.iter().enumerate() {
            case.check().map_err(|problem| format!("case {}: {problem}", index + 1))?;
        }
        Ok(file)
    }
}

impl Case {
    /// The params, as the text to call with.
    pub fn params(&self) -> String {
        let json = self.params.as_ref().map(Json::to_string);
        json.or_else(|| self.params_text.clone()).unwrap_or_else(|| "{}".to_owned())
    }

    fn check(&self) -> Result<(), &'static str> {
        if self.params.is_some() && self.params_text.is_some() {
            return Err("give `params` or `params_text`, not both");
        }
        if self.result.is_some() == self.failure.is_some() {
            return Err("give either `result` or `failure`");
        }
        self.http.iter().try_for_each(Exchange::check)
    }
}
