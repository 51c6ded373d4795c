//! `capsmith-run test` passes right cases, and fails each kind of wrong one.

use serde_json::{Value, json};

use crate::user::{PROGRAMS, Ran, User};

impl User {
    /// Runs the cases in this user's folder.
    pub fn test(&self, flags: &[&str]) -> Ran {
        let mut runner = self.command("capsmith-run", &["test", ".", "--native"]);
        runner.arg(&PROGRAMS["notes-cli"]).args(flags).output().unwrap().into()
    }

    fn with_cases(cases: impl Into<Value>) -> Self {
        let user = Self::new();
        user.write("cases.json", json!({"version": 1, "cases": cases.into()}).to_string());
        user
    }
}

/// A case that passes, with the value at each pointer replaced, or removed for `null`.
fn append(changes: Value) -> Value {
    let mut case = json!({
        "tool": "append",
        "params": {"text": "!"},
        "http": [
            {
                "request": {"url": "https://api.example.com/note?draft=no&fields=*"},
                "response": {"json": {"text": "Milk"}},
            },
            {
                "request": {"method": "POST", "url": "https://api.example.com/note", "json": {"text": "Milk!"}},
                "response": {"json": {"size": 5}},
            },
        ],
        "result": {"size": 5.0},
    });
    for (pointer, value) in changes.as_object().unwrap() {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match (case.pointer_mut(parent).unwrap(), value) {
            (Value::Array(items), Value::Null) => drop(items.remove(key.parse().unwrap())),
            (Value::Array(items), _) => items.insert(key.parse().unwrap(), value.clone()),
            (Value::Object(fields), Value::Null) => drop(fields.remove(key)),
            (parent, _) => parent[key] = value.clone(),
        }
    }
    case
}

#[test]
fn right_cases_pass_and_tools_without_one_are_named() {
    let fails = |kind, code| json!({"kind": kind, "code": code});
    let mut dropped =
        append(json!({"/result": null, "/failure": fails("client", "network_error")}));
    dropped["http"][1]["response"] = Value::Null;
    let user = User::with_cases([
        append(json!({})),
        append(json!({"/http/0/response": {"file": "replies/note.json"}})),
        append(json!({"/http/1/request/headers": {"Content-Type": "application/json"}})),
        append(
            json!({"/http/1/response/status": 429, "/result": null, "/failure": fails("client", "api_status_429")}),
        ),
        append(
            json!({"/http/0/response/status": 503, "/http/1": null, "/result": null, "/failure": fails("client", "api_status_503")}),
        ),
        append(
            json!({"/missing_secrets": ["notes_key"], "/http": null, "/result": null, "/failure": fails("auth_required", "credential_unavailable")}),
        ),
        dropped,
    ]);
    std::fs::create_dir(user.folder.path().join("replies")).unwrap();
    user.write("replies/note.json", r#"{"text": "Milk"}"#);
    let report = "native: 7 passed, 0 failed\nmcp: 7 passed, 0 failed\ntools without a case: echo_params, fail\n";
    assert_eq!(user.test(&[]).printed(), report);
    assert_eq!(user.test(&["--every-tool"]).code, Some(1));
}

#[test]
fn each_wrong_case_fails_and_says_why() {
    let failing =
        |failure| json!({"tool": "fail", "params": {"kind": "client"}, "failure": failure});
    let third = json!({"request": {"url": "https://api.example.com/third"}, "response": {}});
    let wrong = [
        (append(json!({"/result/size": 6})), "-  \"size\": 6\n    +  \"size\": 5"),
        (append(json!({"/result/more": 1})), "-  \"more\": 1"),
        (append(json!({"/http/1/request/method": "PUT"})), "+POST https://api.example.com/note"),
        (append(json!({"/http/1/request/url": "https://b.example.com/note"})), "-POST https://b."),
        (
            append(json!({"/http/0/request/url": "https://api.example.com/note?fields=*"})),
            "+?draft=\"no\"",
        ),
        (append(json!({"/http/1/request/json/text": "Milk?"})), "+  \"text\": \"Milk!\""),
        (append(json!({"/http/1/request/json": null})), "request 2 differs"),
        (
            append(json!({"/http/1/request/headers": {"accept-language": "fr"}})),
            "-accept-language: fr",
        ),
        (append(json!({"/http/1": null})), "request 2 is not expected"),
        (
            append(json!({"/http/2": third})),
            "request 3 (GET https://api.example.com/third) was never sent",
        ),
        (
            append(json!({"/http/1/response/status": 404})),
            "expected a result, but got the failure client/",
        ),
        (
            append(json!({"/result": null, "/failure": {"kind": "input", "code": "x"}})),
            "but got a result",
        ),
        (failing(json!({"kind": "input", "code": "on_request"})), "-input/on_request"),
        (failing(json!({"kind": "client", "code": "other"})), "-client/other"),
        (
            failing(json!({"kind": "client", "code": "on_request", "message": "as"})),
            "+client/on_request: as asked",
        ),
        (
            failing(json!({"kind": "client", "code": "on_request", "message_contains": "x"})),
            "lacks \"x\"",
        ),
        (
            json!({"tool": "echo_params", "params": {"start_index": 1001}, "result": {"start_index": 1001}}),
            "output schema at `#/start_index`",
        ),
    ];
    let ran =
        User::with_cases(Value::from_iter(wrong.iter().map(|(case, _)| case.clone()))).test(&[]);
    let reports: Vec<_> = ran.stdout.split("FAILED ").skip(1).collect();
    assert_eq!((ran.code, reports.len()), (Some(1), wrong.len()), "{}", ran.stdout);
    for (report, (_, part)) in reports.iter().zip(wrong) {
        assert!(report.contains("on native, mcp") && report.contains(part), "{part}\n{report}");
    }
}

#[test]
fn a_malformed_suite_is_refused_by_name() {
    for (changes, part) in [
        (json!({"/reslt": 1}), "unknown field `reslt`"),
        (json!({"/result": null}), "case 1: give either `result` or `failure`"),
        (json!({"/tool": "apend"}), "has no tool `apend`"),
        (json!({"/missing_secrets": ["key"]}), "has no credential `key`"),
        (json!({"/http/0/response": null}), "missing field `response`"),
        (json!({"/http/0/response/text": "a"}), "only one of"),
        (json!({"/http/0/response": {"file": "absent"}}), "absent"),
        (json!({"/http/0/request/url": "/note"}), "is not a URL"),
    ] {
        User::with_cases([append(changes)]).test(&[]).refused(part);
    }
    let user = User::new();
    user.test(&[]).refused("holds no cases");
    user.write("new.json", r#"{"version": 2, "suites": []}"#);
    user.test(&[]).refused("version 2");
}
