//! `demo` and `bench`: programs that live elsewhere, and that cargo starts.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cargo::{Artifacts, Metadata, Run, cargo};
use crate::workspace::Workspace;
use crate::{build, say};

const BENCHMARK: &str = "capsmith-bench";

pub fn demo(workspace: &Workspace, only: Option<&str>) -> Result<()> {
    let mut ran = false;
    for source in workspace.sources(only)? {
        if let Some((verb, args)) = source.settings.demo.split_first() {
            say::status("Demo", &source.declaration.id);
            cargo(workspace, verb).args(args).run()?;
            ran = true;
        }
    }
    ensure!(ran, "there is no demo: give cargo's arguments as `demo` under [metadata.capsmith]");
    Ok(())
}

pub fn bench(workspace: &Workspace, args: &[OsString]) -> Result<()> {
    Metadata::of(workspace)?.crate_id(BENCHMARK)?;
    build::run(workspace, &build::Options::default())?;
    // With the whole workspace selected, these share one build of their dependencies.
    let programs = [BENCHMARK, "capsmith-run", "stock-rmcp", env!("CARGO_BIN_NAME")];
    let programs = Artifacts::of(
        cargo(workspace, "build")
            .args(["--release", "--workspace", "--features=capsmith-mcp/baseline"])
            .args(programs.map(|name| format!("--bin={name}"))),
    )?;
    Command::new(programs.program(BENCHMARK)?).current_dir(&workspace.root).args(args).run()
}
