//! `capsmith-run test` on bundles. The command line's own tests run it on a native binary.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::fixture::{Files, LINES, MANIFEST, assert_has};

const HEADER: &str = r#"{ type = "header", name = "authorization", prefix = "Bearer " }"#;

/// A bundle for each WIT line that makes one request, and returns the reply.
fn relays(manifest: &str, url: &str) -> [Files; 2] {
    let relay = |line| Files::new(line, "(call $send #0 #1 #2) (call $relay)", &["GET", url, "{}"]);
    LINES.map(|line| relay(line).with("manifest.toml", manifest))
}

fn fetching(url: &str) -> Value {
    let exchange = json!({"request": {"url": url}, "response": {"json": [1]}});
    json!({"tool": "fetch", "http": [exchange], "result": [1]})
}

/// The exit code and the report.
fn test(case: &Value, bundles: [Files; 2]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let cases = json!({"version": 1, "cases": [case]}).to_string();
    fs::write(folder.path().join("cases.json"), cases).unwrap();
    for (name, files) in ["a.zip", "b.zip"].into_iter().zip(bundles) {
        fs::write(folder.path().join(name), files.zip()).unwrap();
    }
    let mut runner = Command::new(env!("CARGO_BIN_EXE_capsmith-run"));
    runner
        .args(["test", ".", "a.zip", "b.zip"])
        .current_dir(&folder)
        .env("CAPSMITH_CACHE", "cache");
    let output = runner.output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_case_leaves_out_the_credential_wherever_it_goes() {
    let url = "https://keyed.example.test/KEY/items?page=2";
    for injection in [
        HEADER,
        r#"{ type = "query_param", name = "key" }"#,
        r#"{ type = "path_placeholder", placeholder = "KEY" }"#,
        r#"{ type = "basic", username = "me" }"#,
    ] {
        let bundles = relays(&MANIFEST.replace(HEADER, injection), url);
        let (code, report) = test(&fetching(url), bundles);
        assert_eq!(code, Some(0), "{report}");
        assert_has(&report, "a.zip: 1 passed, 0 failed\nb.zip: 1 passed, 0 failed\n");
    }
}

#[test]
fn the_one_bundle_that_differs_is_named() {
    let bundles = [Files::echo(), Files::new("0.3.0", "(call $succeed #0)", &["[]"])];
    let (code, report) = test(&json!({"tool": "compute", "result": {}}), bundles);
    assert_eq!(code, Some(1));
    assert_has(&report, "  on b.zip\n  the result differs");
}

#[test]
fn bundles_run_under_ironclaws_rules() {
    let url = "https://open.example.test/items?pageToken=2";
    let (code, report) = test(&fetching(url), relays(MANIFEST, url));
    assert_eq!(code, Some(1));
    assert_has(&report, "was never sent; the call failed with network_denied/request_denied");
}
