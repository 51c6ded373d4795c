//! `diff REV`: what changed in the packages' contracts since a git revision.

use std::collections::BTreeMap;
use std::io;
use std::process::{Command, Stdio};

use anstream::println;
use anyhow::{Context, Result, ensure};
use capsmith::Declaration;
use capsmith_codegen::{Change, Source};

use crate::cargo::Run;
use crate::workspace::{Workspace, all_or_problems};

pub fn run(workspace: &Workspace, revision: &str) -> Result<()> {
    let changes = changes(workspace, revision)?;
    for Change { breaking, text } in &changes {
        println!("{:<10}  {text}", if *breaking { "breaking" } else { "compatible" });
    }
    if changes.is_empty() {
        println!("No contract has changed since {revision}.");
    }
    let breaking = changes.iter().filter(|change| change.breaking).count();
    ensure!(breaking == 0, "changes that break callers or widen what a tool may do: {breaking}");
    Ok(())
}

pub fn changes(workspace: &Workspace, revision: &str) -> Result<Vec<Change>> {
    let old = declared_at(workspace, revision)?.into_iter();
    let mut old: BTreeMap<_, _> = old.map(|package| (package.id.clone(), package)).collect();
    let mut changes = Vec::new();
    for Source { declaration: new, .. } in workspace.sources(None)? {
        changes.extend(match old.remove(&new.id) {
            Some(old) => capsmith_codegen::diff(&old, &new),
            None => vec![Change { breaking: false, text: format!("{}: a new package", new.id) }],
        });
    }
    let removed = old.keys().map(|id| format!("{id}: the package is gone"));
    changes.extend(removed.map(|text| Change { breaking: true, text }));
    Ok(changes)
}

fn declared_at(workspace: &Workspace, revision: &str) -> Result<Vec<Declaration>> {
    let git = |args: &[&str]| {
        let mut command = Command::new("git");
        command.current_dir(&workspace.root).args(args);
        command
    };
    let wanted = format!("{revision}^{{commit}}");
    let commit = git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted])
        .read()
        .with_context(|| format!("cannot find the revision `{revision}`"))?;
    let commit = commit.trim();

    let paths = git(&["ls-tree", "-r", "-z", "--name-only", commit, "capabilities"]).read()?;
    let names = paths.split('\0').filter_map(|path| {
        let name = path.strip_prefix("capabilities/")?.strip_suffix("/manifest.toml")?;
        (!name.contains('/')).then_some(name)
    });
    // `./` makes a path relative to the workspace, which may lie below the repository's root.
    let read = |path: &str| {
        git(&["cat-file", "blob", &format!("{commit}:./{path}")])
            .stderr(Stdio::null())
            .finish(Stdio::piped())
            .map_err(|_| io::Error::from(io::ErrorKind::NotFound))
    };
    let sources = names.map(|name| capsmith_codegen::read_package_from(name, &read));
    let sources = all_or_problems(sources).with_context(|| format!("at `{revision}`"))?;
    Ok(sources.into_iter().map(|source| source.declaration).collect())
}
