//! Calls that reach a service: dry runs, recordings and sign-in.

use serde_json::{Value, json};

use crate::service::{KEY, Service};
use crate::user::User;

#[test]
fn a_typed_command_is_consent_and_logs_hold_no_secret() {
    let mut user = User::new();
    let service = Service::start_for(&mut user);
    let ran = user.run(&["append", "--text", "!", "-v"]);
    assert!(ran.stderr.contains("api.example.com") && !ran.stderr.contains(KEY), "{ran:?}");
    assert_eq!(ran.result(), json!({"text": "Milk!"}));
    assert_eq!(service.requests(), [format!("GET Bearer {KEY}"), format!("POST Bearer {KEY}")]);
    assert_eq!(user.run(&["append", "--text", "!"]).stderr, "");
}

#[test]
fn a_dry_run_reads_and_prints_the_write() {
    let mut user = User::new();
    let service = Service::start_for(&mut user);
    for args in [["--dry-run", "append", "--text=!"], ["append", "--text=!", "--dry-run"]] {
        let shown = user.run(&args).result();
        assert_eq!(shown["request"]["method"], "POST");
        assert!(shown.to_string().contains("Milk!") && !shown.to_string().contains(KEY), "{shown}");
        assert_eq!(service.requests(), [format!("GET Bearer {KEY}")]);
    }
}

#[test]
fn recorded_calls_are_private_and_pass_as_cases() {
    let mut user = User::new();
    let record =
        |user: &User, args: &[&str]| user.run(&[args, &["--record", "notes.json"]].concat());
    assert_eq!(
        record(&user, &["append", "--text", "!"]).failure().code(),
        "credential_unavailable"
    );
    record(&user, &["echo-params", "--json", "{"]).refused("not JSON");
    let _service = Service::start_for(&mut user);
    assert_eq!(record(&user, &["append", "--text", "!"]).result(), json!({"text": "Milk!"}));

    let cases = serde_json::from_str::<Value>(&user.read("notes.json")).unwrap()["cases"].take();
    assert_eq!(cases[0]["missing_secrets"], json!(["notes_key"]));
    assert_eq!(
        cases[0]["failure"],
        json!({"kind": "auth_required", "code": "credential_unavailable"})
    );
    assert_eq!(cases[1]["params_text"], "{");
    assert_eq!(cases[2]["http"][0]["response"]["headers"]["etag"], "7");
    assert_eq!(cases[2]["http"][1]["request"]["json"], json!({"text": "Milk!"}));
    let report = user.test(&[]).printed();
    assert!(report.contains("native: 3 passed, 0 failed\nmcp: 2 passed, 0 failed, 1 "), "{report}");

    record(&user, &["append", "--text", KEY]).result();
    record(&user, &["echo-params", "--text", KEY]).result();
    let recorded = user.read("notes.json");
    assert!(!recorded.contains(KEY) && !recorded.contains("session"), "{recorded}");
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(user.folder.path().join("notes.json").metadata().unwrap().mode() & 0o777, 0o600);
    }
}

#[test]
fn nothing_is_called_if_it_cannot_be_recorded() {
    let mut user = User::new();
    let service = Service::start_for(&mut user);
    user.write("diary.txt", "precious");
    for (file, part) in
        [("diary.txt", "not a case file"), ("no/a.json", "cannot write"), (".", "regular")]
    {
        user.run(&["append", "--text", "!", "--record", file]).refused(part);
    }
    assert_eq!((user.read("diary.txt").as_str(), service.requests().len()), ("precious", 0));
}

#[test]
fn a_call_that_could_not_be_read_back_spoils_no_other_case() {
    let user = User::with_tools([("t", json!({}))]);
    user.run(&["t", "--record", "cases.json"]).result();
    let before = user.read("cases.json");
    let deep = r#"{"a":"#.repeat(126) + "1" + &"}".repeat(126);
    let ran = user.run(&["t", "--json", &deep, "--record", "cases.json"]);
    assert!(ran.stderr.contains("not recorded"), "{ran:?}");
    assert_eq!(user.read("cases.json"), before);
}

#[cfg(unix)]
#[test]
fn recordings_at_once_are_all_kept() {
    let user = User::new();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| user.run(&["echo-params", "--record", "notes.json"]).result());
        }
    });
    assert_eq!(user.read("notes.json").matches("echo_params").count(), 8);
}

#[test]
fn login_stores_a_key_and_logout_removes_it() {
    let user = User::new();
    let unsigned = user.run(&["append", "--text", "!"]);
    assert_eq!(unsigned.code, Some(3));
    assert!(unsigned.failure().message().contains("notes-cli login"), "{unsigned:?}");
    user.run(&["login"]).refused("nothing was stored");
    user.run(&["login", "other"]).refused("`login notes`");
    let ran = user.pipe(&format!("{KEY}\r\n"), &["login"]);
    assert!(!format!("{ran:?}").contains(KEY));
    assert_eq!(ran.result()["signed_in"], "notes");
    assert_eq!(user.run(&["logout"]).result(), json!({"removed": true}));
    assert_eq!(user.run(&["logout"]).result(), json!({"removed": false}));
}

#[test]
fn a_bundle_is_granted_what_it_lists() {
    let mut user = User::new();
    user.write("declaration.json", include_str!("../../examples/notes-cli/declaration.json"));
    user.env.push(("DECLARATION", "declaration.json".into()));
    let credential = user.run(&["tools"]).result()["tools"][2]["credentials"][0].take();
    assert_eq!(credential["audience"]["host"], "api.example.com");
    let granted = user.run(&["grant"]).result()["granted"].to_string();
    assert!(granted.contains("notes_key") && granted.contains("api.example.com"), "{granted}");
    assert_eq!(user.run(&["logout"]).result(), json!({"removed": true}));
}
