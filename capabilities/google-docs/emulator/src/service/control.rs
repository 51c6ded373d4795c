//! The controls under `/emulator/`, for tests that run the emulator as a program.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::fault::Faults;
use super::{Request, Response, State};
use crate::error::{ApiError, Result};

impl State {
    pub(super) fn control(&mut self, name: &str, request: &Request) -> Response {
        Response::new(self.obey(name, request), true)
    }

    fn obey(&mut self, name: &str, request: &Request) -> Result<Value> {
        match (request.method.as_str(), name.split('/').collect::<Vec<_>>().as_slice()) {
            ("GET", ["requests"]) => return Ok(json!(self.log.entries())),
            ("GET", ["totals"]) => return Ok(json!(self.log.totals)),
            ("POST", ["documents"]) => {
                return Ok(json!({"documentId": self.store.load(request.json()?)?}));
            }
            ("PUT", ["documents", id, "access"]) => self.store.get(id)?.access = parse(request)?,
            ("POST", ["faults"]) => self.faults.inject(parse(request)?),
            ("DELETE", ["faults"]) => self.faults = Faults::default(),
            ("DELETE", ["requests"]) => self.log.clear(),
            _ => return Err(ApiError::standard(404)),
        }
        Ok(json!({}))
    }
}

fn parse<T: DeserializeOwned>(request: &Request) -> Result<T> {
    serde_json::from_slice(&request.body).map_err(|error| ApiError::invalid(error.to_string()))
}
