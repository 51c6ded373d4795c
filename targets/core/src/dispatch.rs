//! The one path from params to result: decode, validate, call, encode.

use serde::Serialize;
use serde_json::Value;

use crate::contract::Handled;
use crate::input::{self, Rules};
use crate::{Effects, Failure, FailureKind};

/// A package's tools, ready to call. `cargo xtask generate` writes one for each package.
pub struct Table {
    /// The package's id, then its upload id if it has one.
    pub ids: &'static [&'static str],
    /// Whether params that are no JSON object count as `{}`.
    pub lenient: bool,
    pub tools: &'static [Entry],
}

/// One row of a [`Table`].
pub struct Entry {
    name: &'static str,
    rules: &'static (dyn Rules + Sync),
    run: fn(Value, &dyn Effects) -> Result<String, Failure>,
}

impl Entry {
    pub const fn new<T: Handled + Rules + Sync>(name: &'static str, tool: &'static T) -> Self {
        Self {
            name,
            rules: tool,
            run: |params, effects| encode(&T::handle(input::typed(params)?, effects)?),
        }
    }
}

impl Table {
    /// Calls the tool with the full id `tool_id`, and returns its result as JSON.
    pub fn call(
        &self,
        tool_id: &str,
        params: &str,
        effects: &dyn Effects,
    ) -> Result<String, Failure> {
        let mut names =
            self.ids.iter().filter_map(|id| tool_id.strip_prefix(id)?.strip_prefix('.'));
        let entry = names
            .find_map(|name| self.tools.iter().find(|entry| entry.name == name))
            .ok_or_else(|| {
                let message = format!("{} has no tool `{tool_id}`", self.ids[0]);
                Failure::input("unknown_tool", message)
            })?;
        (entry.run)(input::accept(params, entry.rules, self.lenient)?, effects)
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string(value).map_err(|error| {
        Failure::new(FailureKind::Executor, "serialization_failed", error.to_string())
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use jsonschema::ValidationError;

    use super::*;
    use crate::{Capability, http};

    /// Returns a map that JSON can hold only when it is empty.
    struct Pairs;

    impl Capability for Pairs {
        const NAME: &'static str = "pairs";
        type Input = BTreeMap<String, u8>;
        type Output = BTreeMap<(u8, u8), ()>;
    }

    impl Handled for Pairs {
        fn handle(input: Self::Input, _: &dyn Effects) -> Result<Self::Output, Failure> {
            Ok(input.into_values().map(|n| ((n, n), ())).collect())
        }
    }

    impl Rules for Pairs {
        fn allow(&self, _: &Value) -> bool {
            true
        }

        fn violations<'a>(&'a self, _: &'a Value) -> Vec<ValidationError<'a>> {
            Vec::new()
        }
    }

    impl Effects for Pairs {
        fn send(&self, _: http::Request) -> Result<http::Response, Failure> {
            unreachable!()
        }
    }

    fn call(tool_id: &str, params: &str) -> Result<String, (FailureKind, String)> {
        const TABLE: Table =
            Table { ids: &["notes", "jot"], lenient: false, tools: &[Entry::new("pairs", &Pairs)] };
        TABLE.call(tool_id, params, &Pairs).map_err(|it| (it.kind(), it.code().to_owned()))
    }

    #[test]
    fn a_tool_answers_under_either_id_and_no_other() {
        for known in ["notes.pairs", "jot.pairs"] {
            assert_eq!(call(known, ""), Ok("{}".to_owned()));
        }
        for unknown in ["pairs", "other.pairs", "notespairs", "notes.pair", ""] {
            assert_eq!(call(unknown, ""), Err((FailureKind::Input, "unknown_tool".to_owned())));
        }
    }

    #[test]
    fn an_output_that_is_no_json_is_the_executors_failure() {
        let expected = (FailureKind::Executor, "serialization_failed".to_owned());
        assert_eq!(call("notes.pairs", r#"{"a": 1}"#), Err(expected));
    }
}
