//! Compiles guests and commands so that their bytes depend on the sources and the toolchain alone.

use std::env;
use std::path::{self, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cargo::{Artifacts, Metadata, Run, cargo};
use crate::say;
use crate::workspace::Workspace;

const GUEST_TRIPLE: &str = "wasm32-wasip2";

/// A version of IronClaw's guest interface. A host loads components of its own line only.
pub struct WitLine {
    pub version: &'static str,
    pub hosts: &'static str,
    features: &'static str,
}

pub const WIT_LINES: [WitLine; 2] = [
    WitLine { version: "0.4", hosts: "IronClaw main", features: "" },
    WitLine { version: "0.3", hosts: "IronClaw 1.1 to 1.3", features: "capsmith-wasm/wit-0-3" },
];

pub struct Compiler<'a> {
    workspace: &'a Workspace,
    metadata: &'a Metadata,
    pub host: String,
    /// Holds a folder for each installed target.
    rustlib: PathBuf,
    rustflags: toml::Value,
}

impl<'a> Compiler<'a> {
    pub fn find(workspace: &'a Workspace, metadata: &'a Metadata) -> Result<Self> {
        let rustc = |argument| {
            let program = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
            Command::new(program).current_dir(&workspace.root).arg(argument).read()
        };
        let rustlib = PathBuf::from(rustc("--print=sysroot")?.trim()).join("lib").join("rustlib");
        let about = rustc("-vV")?;
        let fact = |label| {
            let value = about.lines().find_map(|line| line.strip_prefix(label));
            value.with_context(|| format!("`rustc -vV` has no line `{label}`"))
        };
        let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));

        // Panic messages hold source paths. Cargo makes the workspace's own relative; these are
        // the rest. The standard library's are local only where rust-src is installed.
        let aliases = [
            (metadata.build_directory.clone(), "/build".to_owned()),
            (path::absolute(cargo_home.context("set CARGO_HOME")?)?, "/cargo".to_owned()),
            (rustlib.join("src").join("rust"), format!("/rustc/{}", fact("commit-hash: ")?)),
        ];
        let flags =
            aliases.map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display()));
        let host = fact("host: ")?.to_owned();
        Ok(Self { workspace, metadata, host, rustlib, rustflags: flags.to_vec().into() })
    }

    /// A package's component. Each is built alone, so that no other's features reach it.
    pub fn guest(&self, package: &str, line: &WitLine) -> Result<Vec<u8>> {
        say::status("Building", format_args!("{package} for WIT {}", line.version));
        let crate_id = self.metadata.crate_id(package)?;
        let artifacts = Artifacts::ending_with(
            self.cargo("rustc", GUEST_TRIPLE)?
                .args(["--package", crate_id, "--lib", "--crate-type=cdylib", "--profile=guest"])
                .args(["--features", line.features])
                // One instruction on 16 bytes costs as much fuel as one on a single byte.
                .arg("--config")
                .arg(format!("target.{GUEST_TRIPLE}.rustflags=['-Ctarget-feature=+simd128']"))
                // Cargo keeps one build of a cdylib, so the two lines would evict each other on
                // every run. With this set, it keeps one for each set of features.
                .env("__CARGO_DEFAULT_LIB_METADATA", "capsmith"),
            // The linker otherwise pads every index to five bytes. It packs only stripped code.
            &["--", "-Clink-arg=--compress-relocations", "-Clink-arg=--strip-all"],
        )?;
        Ok(fs_err::read(artifacts.module(crate_id)?)?)
    }

    /// The commands of some packages.
    pub fn programs(&self, packages: &[&str], triple: &str) -> Result<Artifacts> {
        say::status("Building", format_args!("{} for {triple}", packages.join(", ")));
        let mut build = self.cargo("build", triple)?;
        // Selecting every package, whichever are built, fixes the dependencies' features: they are
        // compiled once, and a command's bytes do not depend on its company.
        for name in self.workspace.names()? {
            build.args(["--package", self.metadata.crate_id(&name)?]);
        }
        build.arg("--release").args(packages.iter().flat_map(|name| ["--bin", name]));
        let programs = Artifacts::of(&mut build);
        if triple == self.host {
            return programs;
        }
        programs.with_context(|| {
            format!(
                "cannot build for {triple}, which needs a C compiler and a linker of its own \
                 (`linker` under [target.{triple}] in .cargo/config.toml)"
            )
        })
    }

    /// A cargo command for `triple`, whose standard library it installs if need be.
    fn cargo(&self, verb: &str, triple: &str) -> Result<Command> {
        if !self.rustlib.join(triple).join("lib").is_dir() {
            say::status("Installing", format_args!("the Rust target {triple}"));
            let mut rustup = Command::new("rustup");
            rustup.current_dir(&self.workspace.root).args(["target", "add", "--", triple]);
            rustup.run().with_context(|| format!("the Rust target {triple} is missing"))?;
        }
        let mut command = cargo(self.workspace, verb);
        command
            .args(["--target", triple, "--config"])
            .arg(format!("target.'cfg(all())'.rustflags={}", self.rustflags))
            // Either would take the place of those flags.
            .env_remove("RUSTFLAGS")
            .env_remove("CARGO_ENCODED_RUSTFLAGS");
        Ok(command)
    }
}
