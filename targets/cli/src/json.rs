//! JSON that keeps its keys in the order of their author.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A JSON value. Unlike [`Value`], it does not sort an object's keys.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Json {
    Object(IndexMap<String, Json>),
    Array(Vec<Json>),
    Scalar(Value),
}

impl Json {
    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).expect("JSON stays JSON")
    }
}

/// Compact JSON.
impl std::fmt::Display for Json {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&serde_json::to_string(self).expect("JSON stays JSON"))
    }
}
