//! What everything runs on: the built programs, an emulator, and settings that reach only it.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use capsmith::Compiled;
use capsmith_native::Host;
use google_docs_emulator::Emulator;
use tempfile::TempDir;

/// Both the Google token and the MCP server's.
pub const TOKEN: &str = "a-made-up-token-for-loopback";

pub struct Stage {
    pub google: Emulator,
    pub peer: Option<PathBuf>,
    scratch: TempDir,
}

impl Stage {
    pub fn new(peer: Option<PathBuf>) -> Result<Self> {
        let google = Emulator::start();
        google.limit_log(0);
        Ok(Self { google, peer, scratch: TempDir::new()? })
    }

    fn settings(&self) -> [(&'static str, String); 6] {
        let folder = |name| self.scratch.path().join(name).display().to_string();
        [
            ("CAPSMITH_ROUTE", self.google.route()),
            ("CAPSMITH_SECRET_GOOGLE_RUNTIME_TOKEN", TOKEN.into()),
            ("CAPSMITH_MCP_TOKEN", TOKEN.into()),
            ("CAPSMITH_RATE_LIMIT", "0".into()),
            ("CAPSMITH_HOME", folder("home")),
            ("CAPSMITH_CACHE", folder("cache")),
        ]
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.settings());
        command
    }

    pub fn host(&self, package: Compiled) -> Host {
        let builder = Host::builder(package).isolated().approver(|_, _| true);
        self.settings().into_iter().fold(builder, |it, (name, value)| it.env(name, value)).build()
    }

    /// A package's own command.
    pub fn native(&self, package: &str) -> Result<Command> {
        Ok(self.command(built(Path::new("dist/bin").join(package))?))
    }

    /// `capsmith-run FLAGS BUNDLE`.
    pub fn sandbox(&self, flags: &[&str], bundle: &Path) -> Result<Command> {
        let mut command = self.command(sibling("capsmith-run")?);
        command.args(flags).arg(bundle);
        Ok(command)
    }
}

/// A package's zip for a WIT line.
pub fn bundle(package: &str, line: &str) -> Result<PathBuf> {
    built(format!("dist/{package}-{}-ironclaw-{line}.zip", env!("CARGO_PKG_VERSION")).into())
}

/// A program that cargo built along with this one.
pub fn sibling(name: &str) -> Result<PathBuf> {
    built(env::current_exe().context("cannot find this program")?.with_file_name(name))
}

fn built(path: PathBuf) -> Result<PathBuf> {
    ensure!(path.exists(), "{} is missing: run `cargo xtask bench`", path.display());
    Ok(path)
}
