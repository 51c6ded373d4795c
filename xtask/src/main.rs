//! The capsmith workflow: `cargo xtask` in the toolkit's checkout, `cargo capsmith` once installed.

mod build;
mod cargo;
mod diff;
mod generate;
mod launch;
mod new;
mod say;
mod test;
#[cfg(test)]
mod tests;
mod workspace;

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;

use crate::workspace::Workspace;

/// Creates, generates, builds and tests capsmith packages.
#[derive(Parser)]
#[command(version, bin_name = "cargo capsmith")]
enum Verb {
    /// Start a package, or add a tool to one. In an empty folder, start a workspace too
    New(new::Options),
    /// Write each package's src/generated.rs and TOOLS.md from its declaration
    Generate {
        /// Write nothing; list the stale files, and fail if there are any
        #[arg(long)]
        check: bool,
    },
    /// Build the bundles into dist/
    Build(build::Options),
    /// Run the Rust tests, and each package's cases on every backend
    Test {
        /// Only this package
        package: Option<String>,
    },
    /// List contract changes; fail on those that break callers or widen what a tool may do
    Diff {
        /// The git revision to compare the working tree with
        #[arg(value_name = "REV")]
        revision: String,
    },
    /// Run the demos that packages declare
    Demo {
        /// Only this package
        package: Option<String>,
    },
    /// Build everything, then run the toolkit's benchmark
    #[command(disable_help_flag = true)]
    Bench {
        /// Passed to the benchmark
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
}

fn main() -> ExitCode {
    // Cargo runs `cargo capsmith build` as `cargo-capsmith capsmith build`.
    let mut args: Vec<_> = env::args_os().collect();
    if args.get(1).is_some_and(|first| first == "capsmith") {
        args.remove(1);
    }
    let verb = Verb::parse_from(args);
    let here = env::current_dir().context("cannot find the current folder");
    match here.and_then(|here| run(verb, &here)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            say::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(verb: Verb, here: &Path) -> Result<()> {
    let workspace = || Workspace::around(here);
    match verb {
        Verb::New(options) => new::run(here, &options),
        Verb::Generate { check } => {
            let workspace = workspace()?;
            let verb = if check { generate::check } else { generate::write };
            verb(&workspace, &workspace.sources(None)?)
        }
        Verb::Build(options) => build::run(&workspace()?, &options),
        Verb::Test { package } => test::run(&workspace()?, package.as_deref()),
        Verb::Diff { revision } => diff::run(&workspace()?, &revision),
        Verb::Demo { package } => launch::demo(&workspace()?, package.as_deref()),
        Verb::Bench { args } => launch::bench(&workspace()?, &args),
    }
}
