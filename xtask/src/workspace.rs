//! The folder that holds `capabilities/` and `schemas/`, and the packages in it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use capsmith_codegen::{Problems, Source};

use crate::say;

pub struct Workspace {
    pub root: PathBuf,
}

impl Workspace {
    /// The nearest workspace at or above `folder`.
    pub fn around(folder: &Path) -> Result<Self> {
        let is_root =
            |root: &&Path| root.join("Cargo.toml").is_file() && root.join("capabilities").is_dir();
        let root = folder.ancestors().find(is_root).context(
            "no capsmith workspace is here or above: \
             start one in an empty folder with `cargo capsmith new PACKAGE.TOOL`",
        )?;
        Ok(Self { root: root.to_owned() })
    }

    /// The folder of a package's crate.
    pub fn folder(&self, package: &str) -> PathBuf {
        self.root.join("capabilities").join(package)
    }

    pub fn names(&self) -> Result<Vec<String>> {
        capsmith_codegen::package_names(&self.root).context("cannot list capabilities/")
    }

    /// Reads and checks one package, or all of them.
    pub fn sources(&self, only: Option<&str>) -> Result<Vec<Source>> {
        let mut names = self.names()?;
        if let Some(only) = only {
            let known = names.iter().any(|name| name == only);
            ensure!(known, "there is no package `{only}`; there are: {}", names.join(", "));
            names.retain(|name| name == only);
        }
        ensure!(!names.is_empty(), "there is no package yet: run `cargo xtask new PACKAGE.TOOL`");
        all_or_problems(names.iter().map(|name| {
            let source = capsmith_codegen::read_package(&self.root, name)?;
            say::problems(&source.warnings);
            Ok(source)
        }))
    }
}

/// Shows the problems of every package before giving up, so that one run reports them all.
pub fn all_or_problems<T>(results: impl Iterator<Item = Result<T, Problems>>) -> Result<Vec<T>> {
    let values: Vec<_> = results.map(|result| result.inspect_err(say::problems).ok()).collect();
    values.into_iter().collect::<Option<_>>().context("the declarations have the problems above")
}
