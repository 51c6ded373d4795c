//! `demo` and `bench`: programs that live elsewhere, and that cargo starts.

use std::ffi::OsString;

use anyhow::{Result, ensure};

use crate::cargo::{Metadata, Run, cargo};
use crate::workspace::Workspace;
use crate::{build, say};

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
    let metadata = Metadata::of(workspace)?;
    let benchmark = metadata.crate_id("capsmith-bench")?;
    build::run(workspace, &build::Options::default())?;
    cargo(workspace, "run").args(["--release", "--package", benchmark, "--"]).args(args).run()
}
