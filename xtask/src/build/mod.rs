//! `build`: turns packages into the bundles under `dist/`.

mod archive;
mod compile;
mod dist;
mod mcpb;
mod summary;
mod upload;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use capsmith_codegen::{Layout, Source};

use self::archive::Contents;
use self::compile::{Compiler, WIT_LINES};
use self::dist::{Dist, Stamp};
use self::summary::Summary;
use crate::cargo::Metadata;
use crate::workspace::Workspace;

#[derive(Default, clap::Args)]
pub struct Options {
    /// Only this package
    package: Option<String>,
    /// Only these kinds of bundle
    #[arg(long, value_delimiter = ',')]
    target: Vec<Target>,
    /// The platform of the native and MCP bundles, such as aarch64-unknown-linux-gnu
    #[arg(long)]
    triple: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// The zips for IronClaw
    Wasm,
    /// The command, and a .tar.gz of it
    Native,
    /// The command, and a .mcpb of it
    Mcp,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let wants = |target| options.target.is_empty() || options.target.contains(&target);
    let wants_programs = wants(Target::Native) || wants(Target::Mcp);
    ensure!(wants_programs || options.triple.is_none(), "--triple does not apply to WASM bundles");
    let sources = workspace.sources(options.package.as_deref())?;
    let metadata = Metadata::of(workspace)?;
    let mut build = Build::start(workspace, &metadata)?;

    if wants(Target::Wasm) {
        for source in &sources {
            build.ironclaw(source)?;
        }
    }
    if wants_programs {
        let triple = options.triple.clone().unwrap_or_else(|| build.compiler.host.clone());
        let names: Vec<_> = sources.iter().map(|source| source.declaration.id.as_str()).collect();
        let programs = build.compiler.programs(&names, &triple)?;
        for (source, name) in sources.iter().zip(names) {
            let program = Program::at(programs.program(name)?, &triple)?;
            if triple == build.compiler.host {
                build.command(source, &program)?;
            }
            if wants(Target::Native) {
                build.tarball(source, &program)?;
            }
            if wants(Target::Mcp) {
                build.mcpb(source, &program)?;
            }
        }
    }
    anstream::print!("{}", build.summary);
    Ok(())
}

/// A compiled command. Its hash stands for its bytes, which are too many to read for nothing.
#[derive(Hash)]
struct Program<'a> {
    path: &'a Path,
    file_name: String,
    triple: &'a str,
    stamp: Stamp,
}

impl<'a> Program<'a> {
    fn at(path: &'a Path, triple: &'a str) -> Result<Self> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { path, file_name, triple, stamp: Stamp::of(path)? })
    }
}

pub struct Build<'a> {
    workspace: &'a Workspace,
    compiler: Compiler<'a>,
    dist: Dist,
    summary: Summary,
}

impl<'a> Build<'a> {
    pub fn start(workspace: &'a Workspace, metadata: &'a Metadata) -> Result<Self> {
        Ok(Self {
            workspace,
            compiler: Compiler::find(workspace, metadata)?,
            dist: Dist::open(&workspace.root, &metadata.target_directory)?,
            summary: Summary::default(),
        })
    }

    /// Builds all that IronClaw takes of a package, and returns the zips.
    pub fn ironclaw(&mut self, source: &Source) -> Result<Vec<PathBuf>> {
        let id = &source.declaration.id;
        let (upload, bundled) = (source.upload(), source.bundled());
        let mut zips = Vec::new();
        for line in &WIT_LINES {
            let name = bundle_name(source, &format!("ironclaw-{}.zip", line.version))?;
            let module = self.compiler.guest(id, line)?;
            if let Some(budget) = source.settings.max_guest_bytes {
                let size = module.len() as u64;
                ensure!(
                    size <= budget,
                    "{id}'s guest is {size} bytes; max_guest_bytes is {budget}"
                );
            }
            let with_module = |layout: &Layout| {
                let mut files = layout.files.clone();
                files.insert(layout.module.clone(), module.clone());
                Contents { files, program: None }
            };

            let contents = with_module(&upload);
            let zip = self.dist.archive(&name, &contents, || {
                upload::zip(&contents).with_context(|| format!("IronClaw would refuse {name}"))
            })?;
            let purpose = format!("upload to {}, as `{}`", line.hosts, upload.id);
            self.summary.add(&name, Stamp::of(&zip)?.size, purpose);
            self.summary.suggest_sandbox(&name);
            zips.push(zip);

            if let Some(bundled) = &bundled {
                let name = format!("ironclaw-{}/{}/", line.version, bundled.id);
                let contents = with_module(bundled);
                self.dist.folder(&name, &contents.files)?;
                let purpose = format!("replace the package inside {}", line.hosts);
                self.summary.add(&name, contents.size(), purpose);
            }
        }
        Ok(zips)
    }

    fn command(&mut self, source: &Source, program: &Program) -> Result<()> {
        let name = format!("bin/{}", program.file_name);
        self.dist.program(&name, program.path)?;
        self.summary.add(&name, program.stamp.size, "run as a command or an MCP server");
        self.summary.suggest_command(&name, &source.declaration);
        Ok(())
    }

    fn tarball(&mut self, source: &Source, program: &Program) -> Result<()> {
        let folder = bundle_name(source, program.triple)?;
        let name = format!("{folder}.tar.gz");
        let papers = self.papers(source)?;
        let tarball = self.dist.archive(&name, &(&papers, program), || {
            papers.clone().with_program(&program.file_name, program.path)?.tar_gz(&folder)
        })?;
        self.summary.add(&name, Stamp::of(&tarball)?.size, "hand out the command");
        Ok(())
    }

    fn mcpb(&mut self, source: &Source, program: &Program) -> Result<()> {
        let name = bundle_name(source, &format!("{}.mcpb", program.triple))?;
        let entry_point = format!("server/{}", program.file_name);
        let manifest = mcpb::manifest(source, &entry_point, program.triple);
        let mut papers = self.papers(source)?;
        papers.files.insert("manifest.json".into(), serde_json::to_vec_pretty(&manifest)?);
        let mcpb = self.dist.archive(&name, &(&papers, program), || {
            papers.clone().with_program(&entry_point, program.path)?.zip()
        })?;
        self.summary.add(&name, Stamp::of(&mcpb)?.size, "open with Claude Desktop");
        Ok(())
    }

    /// The tool reference and the licences, which go along with a program.
    fn papers(&self, source: &Source) -> Result<Contents> {
        let mut papers = Contents::default();
        for folder in [&self.workspace.root, &self.workspace.folder(&source.declaration.id)] {
            for entry in fs_err::read_dir(folder)? {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().into_owned();
                if (name == "TOOLS.md" || name.starts_with("LICENSE")) && entry.path().is_file() {
                    papers.files.insert(name, fs_err::read(entry.path())?);
                }
            }
        }
        Ok(papers)
    }
}

/// `<package>-<version>-<ending>`.
fn bundle_name(source: &Source, ending: &str) -> Result<String> {
    let (id, version) = (&source.declaration.id, &source.declaration.version);
    ensure!(
        version.chars().all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c)),
        "{id}'s version {version:?} goes into file names: use only letters, digits and . _ + -"
    );
    Ok(format!("{id}-{version}-{ending}"))
}
