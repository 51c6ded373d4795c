//! `capsmith-run`, as a user runs it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fixture::{ECHO, Files, MANIFEST, assert_has};

/// A user with a working folder, a store and a cache of their own.
struct User(TempDir);

impl User {
    fn with(bundles: &[(&str, Files)]) -> Self {
        let user = Self(TempDir::new().unwrap());
        for (name, files) in bundles {
            fs::write(user.0.path().join(name), files.zip()).unwrap();
        }
        user
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_capsmith-run"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.env("CAPSMITH_HOME", self.0.path().join("home")).env("CAPSMITH_CACHE", "cache");
        command.env("CAPSMITH_SECRET_PROBE_KEY", "hunter2hunter2");
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.command(arguments).stdin(Stdio::null()).output().unwrap()
    }

    #[track_caller]
    fn stdout(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
    }

    fn stderr(&self, arguments: &str) -> Vec<Value> {
        let stderr = String::from_utf8(self.run(arguments).stderr).unwrap();
        stderr.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    fn cached(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.0.path().join("cache/compiled-wasm"));
        entries.into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
    }
}

#[test]
fn a_tool_is_a_command() {
    let user = User::with(&[("a.zip", Files::echo())]);
    assert_eq!(user.stdout("a.zip compute --count 2"), r#"{"count":2}"#);
    let [stats] = &user.stderr("--stats a.zip compute")[..] else { panic!("one line") };
    assert_eq!(stats["memory_bytes"], 131_072);
    assert!(stats["fuel"].as_u64().unwrap() > 0);
}

#[test]
fn flags_move_the_limits_and_a_failure_is_the_last_line() {
    let body = format!(
        "(drop (memory.grow (i32.const 200))) (drop (i32.load (i32.const 12000000))) {ECHO}"
    );
    let user = User::with(&[("a.zip", Files::new("0.3.0", &body, &[]))]);
    assert_eq!(user.stderr("a.zip compute")[0]["code"], "out_of_memory");
    assert_eq!(user.stdout("--memory 13 a.zip compute"), "{}");
    assert_eq!(user.stderr("--memory 13 --timeout 0 a.zip compute")[0]["code"], "timeout");
    let lines = user.stderr("--stats --fuel 3 a.zip compute");
    assert_eq!((&lines[0]["fuel"], &lines[1]["code"]), (&json!(3), &json!("out_of_fuel")));
}

#[test]
fn limits_that_the_case_runner_would_ignore_are_refused() {
    let failure = User::with(&[]).stderr("--memory 64 test cases --native tool a.zip").remove(0);
    assert_has(failure["message"].as_str().unwrap(), "takes no flags before it");
}

#[test]
fn a_bad_bundle_is_a_failure_like_any_other() {
    let user = User::with(&[("a.zip", Files::echo().without("input.json"))]);
    assert!(!user.run("a.zip tools").status.success());
    let failure = user.stderr("a.zip tools").pop().unwrap();
    assert_eq!(failure["code"], "invalid_bundle");
    assert_has(failure["message"].as_str().unwrap(), "cannot load a.zip");
}

#[test]
fn tools_shows_what_a_bundle_may_do_without_compiling_it() {
    let user = User::with(&[("a.zip", Files::echo())]);
    let listing = user.stdout("a.zip tools");
    for fact in ["external_write", "open.example.test", "keyed.example.test", "probe_key"] {
        assert_has(&listing, fact);
    }
    assert!(user.cached().is_empty());
}

#[test]
fn a_grant_is_not_inherited_by_id_or_by_path() {
    let asks = "(if (call $has #0) (then (call $succeed #1)) (else (call $succeed #2)))";
    let bundle = |marker| Files::new("0.4.1", asks, &["probe_key", "true", "false", marker]);
    let user = User::with(&[("a.zip", bundle("one")), ("b.zip", bundle("another"))]);
    assert_eq!(user.stdout("a.zip fetch"), "false");
    user.stdout("a.zip grant --yes");
    assert_eq!(user.stdout("a.zip fetch"), "true");
    assert_eq!(user.stdout("b.zip fetch"), "false");
    fs::rename(user.0.path().join("b.zip"), user.0.path().join("a.zip")).unwrap();
    assert_eq!(user.stdout("a.zip fetch"), "false");
}

#[test]
fn compiled_code_is_reused_and_a_damaged_entry_replaced() {
    let user = User::with(&[("a.zip", Files::echo())]);
    user.stdout("a.zip compute");
    let [entry] = &user.cached()[..] else { panic!("one entry") };
    let written = || fs::metadata(entry).unwrap().modified().unwrap();
    let (first, whole) = (written(), fs::read(entry).unwrap());
    user.stdout("a.zip compute");
    assert_eq!(written(), first);

    fs::write(entry, &whole[..whole.len() / 2]).unwrap();
    assert_eq!(user.stdout("a.zip compute"), "{}");
    assert!(fs::read(entry).unwrap().len() > whole.len() / 2);
}

#[cfg(unix)]
#[test]
fn a_cache_that_others_can_write_is_not_used() {
    use std::os::unix::fs::PermissionsExt;

    let user = User::with(&[("a.zip", Files::echo())]);
    let cache = user.0.path().join("cache/compiled-wasm");
    fs::create_dir_all(&cache).unwrap();
    fs::set_permissions(&cache, fs::Permissions::from_mode(0o777)).unwrap();
    let output = user.run("a.zip compute");
    assert!(output.status.success() && user.cached().is_empty());
    assert_has(&String::from_utf8_lossy(&output.stderr), "not using the cache");
}

#[test]
fn several_bundles_are_one_mcp_server() {
    // WASI's blocking calls would panic on one of the server's async workers.
    let body = format!("(call $block (call $timer (i64.const 1000))) {ECHO}");
    let renamed = MANIFEST.replace("probe", "other").replace("other.wasm", "probe.wasm");
    let asking = renamed.replace("allow", "ask");
    let crashing = Files::new("0.3.0", "unreachable", &[]).with("manifest.toml", asking);
    let user = User::with(&[("a.zip", Files::new("0.4.1", &body, &[])), ("b.zip", crashing)]);
    let mut client =
        capsmith_mcp::client::Client::spawn(&mut user.command("mcp a.zip b.zip")).unwrap();
    assert_eq!(client.call("other__compute", &json!({})).unwrap_err().code(), "trap");
    assert_eq!(client.call("probe__compute", &json!({"count": "2"})).unwrap(), json!({"count": 2}));
}
