//! `test`: the Rust tests, and each package's cases on every backend.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::build::Build;
use crate::cargo::{Artifacts, Metadata, Run, cargo};
use crate::workspace::Workspace;
use crate::{generate, say};

const RUNNER: &str = "capsmith-run";

pub fn run(workspace: &Workspace, only: Option<&str>) -> Result<()> {
    let sources = workspace.sources(only)?;
    generate::check(workspace, &sources)?;
    let metadata = Metadata::of(workspace)?;
    let names = || sources.iter().map(|source| source.declaration.id.as_str());

    let mut build = Build::start(workspace, &metadata)?;
    let zips = sources.iter().map(|source| build.ironclaw(source)).collect::<Result<Vec<_>>>()?;
    drop(build);

    let mut tests = cargo(workspace, "test");
    match only {
        Some(name) => tests.args(["--package", metadata.crate_id(name)?]),
        None => tests.arg("--workspace"),
    };
    tests.run()?;

    // With `--examples`, dev-dependencies count towards features as they do in `cargo test
    // --workspace`. Without it, cargo would compile wasmtime and much else a second time.
    let programs = Artifacts::of(
        cargo(workspace, "build")
            .args(["--workspace", "--examples"])
            .args(names().chain([RUNNER]).flat_map(|name| ["--bin", name])),
    )?;

    let mut failed = Vec::new();
    for (name, zips) in names().zip(zips) {
        let cases = workspace.folder(name).join("tests").join("cases");
        if !cases.is_dir() {
            say::warning(format_args!("{name} has no tests/cases: no backend was tried"));
            continue;
        }
        say::status("Cases", name);
        let mut runner = Command::new(programs.program(RUNNER)?);
        runner.arg("test").arg(cases).arg("--native").arg(programs.program(name)?).args(zips);
        if !runner.status()?.success() {
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "cases failed in {}", failed.join(", "));
    say::status("Passed", names().collect::<Vec<_>>().join(", "));
    Ok(())
}
