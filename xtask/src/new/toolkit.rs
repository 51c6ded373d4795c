//! Where a new workspace gets the toolkit's crates from.

use std::env;
use std::path::{self, Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use toml::{Table, Value};

/// The crates that a workspace names, and their folders in the toolkit's repository.
const CRATES: [(&str, &str); 5] = [
    ("capsmith", "targets/core"),
    ("capsmith-cli", "targets/cli"),
    ("capsmith-native", "targets/native"),
    ("capsmith-run", "targets/sandbox"),
    ("capsmith-wasm", "targets/wasm"),
];

#[derive(Debug, Clone, PartialEq)]
pub enum Toolkit {
    Checkout(PathBuf),
    Git { url: String, revision: Option<String> },
    Release(String),
}

impl Toolkit {
    /// The source and revision that this program came from.
    pub fn own() -> Result<Self> {
        let program = fs_err::canonicalize(env::current_exe()?)?;
        let receipts = program.ancestors().nth(2).map(|root| root.join(".crates.toml"));
        let receipts = receipts.and_then(|path| fs_err::read_to_string(path).ok());
        Self::of_install(&receipts.unwrap_or_default(), Path::new(env!("CARGO_MANIFEST_DIR")))
            .context("cannot tell where this program came from: say so with --toolkit")
    }

    /// `receipts` is the list that `cargo install` keeps, with keys `NAME VERSION (SOURCE)`.
    fn of_install(receipts: &str, built_in: &Path) -> Result<Self> {
        let receipts: Table = receipts.parse()?;
        let mut installs = receipts.get("v1").and_then(Value::as_table).into_iter().flatten();
        let ours = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
        let source = installs.find_map(|(key, _)| key.strip_prefix(ours)?.strip_suffix(')'));
        let release = Self::Release(env!("CARGO_PKG_VERSION").into());
        match source.and_then(|source| source.split_once('+')) {
            Some(("git", location)) => {
                let (url, commit) = location.rsplit_once('#').context("no commit is recorded")?;
                // After `?` comes the branch or tag, which the commit makes needless.
                let url = url.split_once('?').map_or(url, |(url, _)| url);
                Ok(Self::Git { url: url.into(), revision: Some(commit.into()) })
            }
            Some(("registry", index)) if index.ends_with("/crates.io-index") => Ok(release),
            // The default registry may hold other people's crates under our names.
            Some(("registry" | "sparse", index)) => bail!("it is from the registry at {index}"),
            _ => Self::checkout(built_in.parent().unwrap_or(built_in)),
        }
    }

    fn checkout(folder: &Path) -> Result<Self> {
        let complete =
            CRATES.iter().all(|(_, path)| folder.join(path).join("Cargo.toml").is_file());
        ensure!(complete, "{} is no checkout of capsmith", folder.display());
        Ok(Self::Checkout(path::absolute(folder)?))
    }

    /// Lines for `[workspace.dependencies]`.
    pub fn dependencies(&self) -> String {
        let line = |(name, folder)| {
            let keys = match self {
                Self::Checkout(root) => vec![("path", root.join(folder).display().to_string())],
                Self::Git { url, revision: None } => vec![("git", url.clone())],
                Self::Git { url, revision: Some(rev) } => {
                    vec![("git", url.clone()), ("rev", rev.clone())]
                }
                Self::Release(version) => vec![("version", format!("={version}"))],
            };
            let source = keys.into_iter().map(|(key, text)| (key.to_owned(), Value::from(text)));
            format!("{name} = {}", Value::Table(source.collect()))
        };
        CRATES.map(line).join("\n")
    }
}

impl FromStr for Toolkit {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains("://") {
            let (url, revision) = text.split_once('#').unzip();
            return Ok(Self::Git {
                url: url.unwrap_or(text).into(),
                revision: revision.map(Into::into),
            });
        }
        if text.starts_with(|first: char| first.is_ascii_digit()) && !Path::new(text).exists() {
            return Ok(Self::Release(text.into()));
        }
        Self::checkout(Path::new(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn installed_from(source: &str) -> Result<Toolkit> {
        let version = env!("CARGO_PKG_VERSION");
        let receipts = format!(
            "[v1]\n\"cargo-capsmith {version} ({source})\" = []\n\"a 1.0.0 (git+file:///a#1)\" = []"
        );
        Toolkit::of_install(&receipts, Path::new("/gone/xtask"))
    }

    #[test]
    fn a_git_install_is_pinned_to_its_commit() {
        let toolkit =
            installed_from("git+https://example.com/capsmith?branch=main#0123abc").unwrap();
        assert_eq!(toolkit, "https://example.com/capsmith#0123abc".parse().unwrap());
        assert_eq!(
            toolkit.dependencies().lines().next().unwrap(),
            r#"capsmith = { git = "https://example.com/capsmith", rev = "0123abc" }"#
        );
    }

    #[test]
    fn only_the_default_registry_stands_behind_a_bare_version() {
        let toolkit = installed_from("registry+https://example.com/crates.io-index").unwrap();
        assert_eq!(toolkit, env!("CARGO_PKG_VERSION").parse().unwrap());
        assert!(installed_from("sparse+https://example.com/index/").is_err());
    }

    #[test]
    fn a_checkout_must_still_be_there() {
        let error = installed_from("path+file:///gone/xtask").unwrap_err();
        assert_eq!(error.to_string(), "/gone is no checkout of capsmith");
    }

    #[test]
    fn an_odd_path_stays_a_path() {
        let root = PathBuf::from("my \"tools\"\\é");
        let lines: Table = Toolkit::Checkout(root.clone()).dependencies().parse().unwrap();
        assert_eq!(lines["capsmith"]["path"].as_str(), root.join("targets/core").to_str());
    }
}
