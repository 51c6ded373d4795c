//! `generate [--check]`: brings generated files in step with the declarations.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use capsmith_codegen::Source;

use crate::say;
use crate::workspace::{Workspace, all_or_problems};

/// Leaves current files alone, so that cargo has no cause to rebuild.
pub fn write(workspace: &Workspace, sources: &[Source]) -> Result<()> {
    for (path, text) in stale(workspace, sources)? {
        let file = workspace.root.join(&path);
        fs_err::create_dir_all(file.with_file_name(""))?;
        fs_err::write(file, text)?;
        say::status("Generated", path.display());
    }
    Ok(())
}

pub fn check(workspace: &Workspace, sources: &[Source]) -> Result<()> {
    let stale = stale(workspace, sources)?;
    let list: String = stale.keys().map(|path| format!("\n  {}", path.display())).collect();
    ensure!(stale.is_empty(), "these files are stale; run `cargo xtask generate`:{list}");
    Ok(())
}

/// The files that do not hold what they should, with that text.
pub fn stale(workspace: &Workspace, sources: &[Source]) -> Result<BTreeMap<PathBuf, String>> {
    let mut stale = BTreeMap::new();
    let generated = all_or_problems(sources.iter().map(capsmith_codegen::generate))?;
    for (path, text) in generated.into_iter().flatten() {
        let found = match fs_err::read(workspace.root.join(&path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other?,
        };
        let found = String::from_utf8_lossy(&found);
        if found.trim_start_matches('\u{feff}').replace("\r\n", "\n") != text {
            stale.insert(path, text);
        }
    }
    Ok(stale)
}
