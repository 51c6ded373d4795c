//! One request that a case expects, and the reply to it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use capsmith::__private::present;
use capsmith::http::Method;
use serde::{Deserialize, Serialize};

use crate::Json;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exchange {
    pub request: Message,
    /// `None` closes the connection without an answer. It must be written out, as `null`.
    #[serde(deserialize_with = "Option::deserialize")]
    pub response: Option<Message>,
}

/// A request or a reply.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) method: Option<Method>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) status: Option<u16>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub(super) json: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) base64: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<PathBuf>,
}

/// A message's body, wherever the case keeps it.
#[derive(Debug, Clone)]
pub struct Body {
    pub bytes: Vec<u8>,
    /// Whether it was given as `json`, or in a `.json` file.
    pub is_json: bool,
}

impl Exchange {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        if self.request.url.is_empty() || self.request.status.is_some() {
            return Err("a request has a `url`, and no `status`");
        }
        if let Some(response) = &self.response {
            if response.method.is_some() || !response.url.is_empty() {
                return Err("a response has no `method` or `url`");
            }
            if !(200..600).contains(&response.status()) {
                return Err("a `status` is from 200 to 599");
            }
        }
        for Message { json, text, base64, file, .. } in self.response.iter().chain([&self.request])
        {
            let given = [json.is_some(), text.is_some(), base64.is_some(), file.is_some()];
            if given.into_iter().filter(|given| *given).count() > 1 {
                return Err("give a body as only one of `json`, `text`, `base64` and `file`");
            }
        }
        Ok(())
    }
}

impl Message {
    pub fn method(&self) -> Method {
        self.method.unwrap_or(Method::Get)
    }

    pub fn status(&self) -> u16 {
        self.status.unwrap_or(200)
    }

    /// The body. `folder` holds the case file.
    pub fn body(&self, folder: &Path) -> io::Result<Body> {
        let (bytes, is_json) = match self {
            Self { json: Some(json), .. } => (json.to_string().into_bytes(), true),
            Self { base64: Some(text), .. } => {
                let wrong = |error| io::Error::other(format!("a body is not base64: {error}"));
                (BASE64_STANDARD.decode(text).map_err(wrong)?, false)
            }
            Self { file: Some(file), .. } => {
                let lost = |error| io::Error::other(format!("{}: {error}", file.display()));
                let is_json = file.extension().is_some_and(|extension| extension == "json");
                (std::fs::read(folder.join(file)).map_err(lost)?, is_json)
            }
            Self { text, .. } => (text.clone().unwrap_or_default().into_bytes(), false),
        };
        Ok(Body { bytes, is_json })
    }

    /// A message with this body, in the most readable form that keeps every byte.
    pub(super) fn holding(bytes: &[u8]) -> Self {
        let mut message = Self::default();
        match (serde_json::from_slice::<Json>(bytes), str::from_utf8(bytes)) {
            (Ok(json), Ok(text)) if json.to_string() == text => message.json = Some(json),
            (_, Ok("")) => {}
            (_, Ok(text)) => message.text = Some(text.to_owned()),
            (_, Err(_)) => message.base64 = Some(BASE64_STANDARD.encode(bytes)),
        }
        message
    }
}
