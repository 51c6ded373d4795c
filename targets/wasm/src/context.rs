//! A call's context, which is the only way to learn which tool was called.

use std::borrow::Cow;

use capsmith::Failure;
use serde::Deserialize;

#[derive(Deserialize)]
struct Context<'a> {
    #[serde(borrow)]
    capability_id: Cow<'a, str>,
}

pub fn tool_id(context: Option<&str>) -> Result<Cow<'_, str>, Failure> {
    match serde_json::from_str(context.unwrap_or_default()) {
        Ok(Context { capability_id }) => Ok(capability_id),
        Err(_) => Err(Failure::input("unknown_tool", "the call's context has no capability_id")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_must_name_its_tool() {
        assert_eq!(tool_id(Some(r#"{"capability_id":"notes.add"}"#)).unwrap(), "notes.add");
        for context in [None, Some(""), Some("{}"), Some(r#"{"capability_id":7}"#)] {
            assert_eq!(tool_id(context).unwrap_err().kind(), capsmith::FailureKind::Input);
        }
    }
}
