//! Someone at a shell, with a folder and a store of their own.

use std::collections::HashMap;
use std::io::Write;
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// Cargo tells a test where to find neither an example nor another crate's binary.
pub static PROGRAMS: LazyLock<HashMap<String, PathBuf>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--workspace", "--example=notes-cli", "--bin=capsmith-run"]);
    // What cargo sets for a test would make build scripts run again.
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_")) {
        cargo.env_remove(name);
    }
    cargo.env_remove("CARGO_MANIFEST_DIR").arg("--message-format=json");
    let build = cargo.output().unwrap();
    assert!(build.status.success(), "{}", text(&build.stderr));
    let program = |line: &str| {
        let built: Value = serde_json::from_str(line).ok()?;
        Some((built["target"]["name"].as_str()?.into(), built["executable"].as_str()?.into()))
    };
    text(&build.stdout).lines().filter_map(program).collect()
});

pub struct User {
    pub folder: TempDir,
    pub env: Vec<(&'static str, String)>,
    /// Where a request goes unless a test starts a service, so that none leaves loopback.
    nowhere: TcpListener,
}

impl User {
    pub fn new() -> Self {
        let nowhere = TcpListener::bind("127.0.0.1:0").unwrap();
        Self { folder: TempDir::new().unwrap(), env: Vec::new(), nowhere }
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.folder.path().join(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(&PROGRAMS[program]);
        command.args(args).current_dir(&self.folder);
        command.env("CAPSMITH_HOME", self.folder.path().join("home"));
        let route = format!("api.example.com=http://{}", self.nowhere.local_addr().unwrap());
        command.env("CAPSMITH_ROUTE", route).envs(self.env.clone());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.pipe("", args)
    }

    pub fn pipe(&self, stdin: &str, args: &[&str]) -> Ran {
        let mut child = self.command("notes-cli", args).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn printed(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn result(self) -> Value {
        serde_json::from_str(&self.printed()).unwrap()
    }

    #[track_caller]
    pub fn failure(&self) -> capsmith::Failure {
        assert!(self.code != Some(0) && self.stdout.is_empty(), "{self:?}");
        serde_json::from_str(self.stderr.lines().last().unwrap()).expect(&self.stderr)
    }

    /// Asserts an `input` failure whose message has `part`.
    #[track_caller]
    pub fn refused(&self, part: &str) {
        let failure = self.failure();
        assert_eq!((self.code, failure.kind().as_str()), (Some(2), "input"), "{self:?}");
        assert!(failure.message().contains(part), "{failure}");
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
