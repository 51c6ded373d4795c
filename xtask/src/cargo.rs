//! Running cargo and other programs, and reading what they report.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::workspace::Workspace;

/// `cargo VERB`, at the workspace's root.
pub fn cargo(workspace: &Workspace, verb: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(&workspace.root).arg(verb);
    // `cargo run` describes this program in these. Build scripts that watch them (ring's does)
    // would run again, and rebuild half the workspace, at each switch between us and plain cargo.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

pub trait Run {
    /// Runs to the end on our terminal; any exit but 0 is an error.
    fn run(&mut self) -> Result<()> {
        self.finish(Stdio::inherit()).map(drop)
    }

    /// The same, but returns what was written to stdout.
    fn read(&mut self) -> Result<String> {
        Ok(String::from_utf8(self.finish(Stdio::piped())?)?)
    }

    fn finish(&mut self, stdout: Stdio) -> Result<Vec<u8>>;
}

impl Run for Command {
    fn finish(&mut self, stdout: Stdio) -> Result<Vec<u8>> {
        let program = Path::new(self.get_program()).file_stem().unwrap_or_default().display();
        let title = format!("{program} {}", self.get_args().next().unwrap_or_default().display());
        let child = self.stdout(stdout).spawn().with_context(|| format!("cannot run `{title}`"))?;
        let output = child.wait_with_output()?;
        ensure!(output.status.success(), "`{title}` failed ({})", output.status);
        Ok(output.stdout)
    }
}

/// The files that a cargo command built, or found to be current.
pub struct Artifacts(Vec<Artifact>);

#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

impl Artifacts {
    pub fn of(build: &mut Command) -> Result<Self> {
        Self::ending_with(build, &[])
    }

    /// The same, for a command whose last arguments are not cargo's own.
    pub fn ending_with(build: &mut Command, last: &[&str]) -> Result<Self> {
        let messages = build.arg("--message-format=json-render-diagnostics").args(last).read()?;
        // The other lines are about build scripts and the build as a whole.
        Ok(Self(messages.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()))
    }

    pub fn program(&self, name: &str) -> Result<&Path> {
        let mut named = self.0.iter().filter(|artifact| artifact.target.name == name);
        let program = named.find_map(|artifact| artifact.executable.as_deref());
        program.with_context(|| format!("cargo built no program called `{name}`"))
    }

    pub fn module(&self, crate_id: &str) -> Result<&PathBuf> {
        let own = self.0.iter().filter(|artifact| artifact.package_id == crate_id);
        let mut files = own.flat_map(|artifact| &artifact.filenames);
        let module = files.find(|file| file.extension().is_some_and(|end| end == "wasm"));
        module.context("cargo built no .wasm file")
    }
}

/// What `cargo metadata` says of the workspace.
#[derive(Deserialize)]
pub struct Metadata {
    pub target_directory: PathBuf,
    pub build_directory: PathBuf,
    packages: Vec<Crate>,
}

#[derive(Deserialize)]
struct Crate {
    id: String,
    name: String,
}

impl Metadata {
    pub fn of(workspace: &Workspace) -> Result<Self> {
        let json = cargo(workspace, "metadata").args(["--no-deps", "--format-version=1"]).read()?;
        serde_json::from_str(&json).context("cannot read what `cargo metadata` wrote")
    }

    /// What to give `--package`. A bare name is ambiguous when a dependency has it too.
    pub fn crate_id(&self, name: &str) -> Result<&str> {
        let member = self.packages.iter().find(|member| member.name == name);
        Ok(&member.with_context(|| format!("the workspace has no crate called `{name}`"))?.id)
    }
}
