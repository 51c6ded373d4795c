//! What a guest is given, and how its answer is read.

use std::sync::{Arc, Mutex};

use capsmith::http::{Request, Response};
use capsmith::{Effects, Failure, FailureKind as Kind, Level, Package};
use capsmith_run::{Limits, Options, Sandbox, Usage};

use crate::fixture::{ECHO, Files, LINES, MANIFEST, assert_has, failure};

#[test]
fn params_are_coerced_and_no_default_is_filled_in() {
    for line in LINES {
        let host = Files::new(line, ECHO, &[]).host().build();
        assert_eq!(host.call_json("compute", r#"{ "count": "3" }"#).unwrap(), r#"{"count":3}"#);
        assert_eq!(host.call_json("compute", " ").unwrap(), "{}");
    }
}

#[test]
fn invalid_params_never_reach_the_guest() {
    let (host, usages) = Files::echo().metered(Limits::default());
    assert_eq!(
        failure(host.build().call_json("compute", r#"{"count":0}"#)),
        "input/invalid_parameters: `count` must be at least 1"
    );
    assert_eq!(usages.recv().unwrap(), Usage::default());
}

#[test]
fn a_schema_that_cannot_be_compiled_fails_only_its_own_tool() {
    let manifest = MANIFEST.replacen("input.json", "broken.json", 1);
    let broken = r#"{"type": "object", "properties": {"a": {"pattern": "("}}}"#;
    let host = Files::echo().with("manifest.toml", manifest).with("broken.json", broken).host();
    let host = host.build();
    assert_has(&failure(host.call_json("compute", "{}")), "executor/invalid_schema");
    assert_eq!(host.call_json("fetch", "{}").unwrap(), "{}");
}

#[test]
fn a_schema_that_refers_to_itself_is_no_endless_recursion() {
    let schema = r##"{"type": "object", "required": ["a"], "allOf": [{"$ref": "#"}]}"##;
    let files = Files::echo().with("input.json", schema);
    assert_eq!(files.compute(r#"{"a":1}"#).unwrap(), r#"{"a":1}"#);
    assert_has(&failure(files.compute("{}")), "`a` is required");
}

#[test]
fn the_context_names_the_tool() {
    for line in LINES {
        let body = "(call $succeed (local.get $context) (local.get $context_length))";
        let context = Files::new(line, body, &[]).compute("{}").unwrap();
        assert_eq!(context, r#"{"capability_id":"probe.compute"}"#);
    }
}

#[test]
fn nothing_survives_a_call() {
    let body = "(if (i32.load (i32.const 512)) (then unreachable))
                (i32.store (i32.const 512) (i32.const 1))
                (call $succeed #0)";
    let host = Files::new("0.4.1", body, &["1"]).host().build();
    for _ in 0..2 {
        assert_eq!(host.call_json("compute", "{}").unwrap(), "1");
    }
}

#[test]
fn a_result_is_json_on_one_line() {
    for line in LINES {
        let answer = |text| Files::new(line, "(call $succeed #0)", &[text]).compute("{}");
        assert_eq!(answer("{\r\n\"b\":\"x\\n\",\n\"a\":1}\n").unwrap(), r#"{"b":"x\n","a":1}"#);
        assert_has(&failure(answer("done")), "executor/invalid_output");
    }
    assert_has(&failure(Files::new("0.3.0", "", &[]).compute("{}")), "neither a result nor");
}

fn read_on_0_3(error: &str) -> Failure {
    Files::new("0.3.0", "(call $fail #0)", &[error]).compute("{}").unwrap_err()
}

#[test]
fn our_own_failures_survive_the_trip_through_text() {
    let sign_in = Failure::new(Kind::AuthRequired, "api_status_401", "sign in: \"again\"");
    assert_eq!(read_on_0_3(&serde_json::to_string(&sign_in).unwrap()), sign_in);
    let awkward = Failure::new(Kind::OutputTooLarge, "too.big-1", "a/b: c\ninput/d: é\n");
    assert_eq!(read_on_0_3(&awkward.to_string()), awkward);
}

#[test]
fn foreign_errors_on_0_3_are_classed_as_ironclaw_does() {
    const SILENT: &str = "the tool gave no further reason";
    for (error, kind, code, message) in [
        (r#"{"code":"not found!","kind":"client"}"#, Kind::Client, "notfound", SILENT),
        ("AuthRequired", Kind::AuthRequired, "AuthRequired", SILENT),
        ("invalid_parameters", Kind::Input, "invalid_parameters", SILENT),
        ("host_http_timeout", Kind::Executor, "host_http_timeout", SILENT),
    ] {
        assert_eq!(read_on_0_3(error), Failure::new(kind, code, message));
    }
    for text in ["invalid_colour", "and/or: neither", r#"{"code":"x","kind":"odd"}"#] {
        assert_eq!(read_on_0_3(text), Failure::operation("tool_error", text));
    }
}

#[test]
fn a_typed_failure_keeps_its_kind_and_has_its_code_cut_down() {
    let code = format!("no such:{}", "x".repeat(100));
    let files = Files::new("0.4.1", "(call $fail (i32.const 5) #0 #1)", &[&code, "why"]);
    let expected = Failure::new(Kind::Client, format!("nosuch{}", "x".repeat(58)), "why");
    assert_eq!(files.compute("{}").unwrap_err(), expected);
}

#[test]
fn a_log_line_reaches_the_host() {
    #[derive(Default)]
    struct Lines(Mutex<Vec<(Level, String)>>);

    impl Effects for Lines {
        fn send(&self, _: Request) -> Result<Response, Failure> {
            unreachable!("this guest only logs")
        }

        fn log(&self, level: Level, message: &str) {
            self.0.lock().unwrap().push((level, message.to_owned()));
        }
    }

    let body = "(call $log (i32.const 3) #0) (call $succeed #1)";
    let bundle = Files::new("0.4.1", body, &["careful", "1"]).bundle();
    let sandbox = Sandbox::new(bundle, Options { cache: None, ..Options::default() });
    let lines = Arc::new(Lines::default());
    sandbox.call(&sandbox.declaration().tools[0], "{}", lines.clone()).unwrap();
    assert_eq!(*lines.0.lock().unwrap(), [(Level::Warn, "careful".to_owned())]);
}
