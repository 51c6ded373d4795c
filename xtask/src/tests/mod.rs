//! The verbs, run on workspaces in scratch folders. What compiles packages is in `.ci/checks`.
//!
//! These are not integration tests, for which cargo would rebuild the program that is running
//! `cargo xtask test`. Windows does not let it.

mod diff;
mod generate;
mod house_rules;
mod new;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use capsmith_codegen::Source;
use clap::Parser;
use tempfile::TempDir;

use crate::Verb;
use crate::workspace::Workspace;

pub struct Scratch(TempDir);

impl Scratch {
    fn empty() -> Self {
        Self(TempDir::with_prefix("my tööls ").unwrap())
    }

    /// A workspace that began with `new ARGUMENTS`.
    pub fn with(arguments: &str) -> Self {
        let scratch = Self::empty();
        scratch.run(&format!("new {arguments}")).unwrap();
        scratch
    }

    pub fn run(&self, line: &str) -> Result<()> {
        let words = ["xtask"].into_iter().chain(line.split(' '));
        crate::run(Verb::try_parse_from(words)?, self.0.path())
    }

    fn refusal(&self, line: &str) -> String {
        format!("{:#}", self.run(line).unwrap_err())
    }

    fn workspace(&self) -> Workspace {
        Workspace::around(self.0.path()).unwrap()
    }

    pub fn source(&self, package: &str) -> Source {
        self.workspace().sources(Some(package)).unwrap().remove(0)
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn read(&self, path: &str) -> String {
        fs_err::read_to_string(self.path(path)).unwrap()
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no {from:?}");
        fs_err::write(self.path(path), text.replace(from, to)).unwrap();
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_under(self.0.path())
    }
}

fn files_under(path: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    match fs_err::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => [(path.to_owned(), fs_err::read(path).unwrap())].into(),
    }
}
