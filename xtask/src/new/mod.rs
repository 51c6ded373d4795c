//! `new`: starts a tool, and the package and workspace around it if they are not there yet.

mod access;
mod draft;
mod entry;
mod names;
mod toolkit;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use capsmith::declaration::Injection;
use capsmith_codegen::Source;

use self::access::Host;
use self::draft::Draft;
use self::names::Names;
use self::toolkit::Toolkit;
use crate::workspace::Workspace;
use crate::{generate, say};

macro_rules! template {
    ($($part:literal),+) => {
        include_str!(concat!("../../templates/", $($part),+))
    };
}

/// The input schema, output schema, handler and cases of one kind of tool.
macro_rules! tool_templates {
    ($kind:literal) => {
        [
            template!($kind, "/input.json"),
            template!($kind, "/output.json"),
            template!($kind, "/handler.rs"),
            template!($kind, "/cases.json"),
        ]
    };
}

#[derive(clap::Args)]
pub struct Options {
    /// The tool's id, such as notes.add_note
    #[arg(value_name = "PACKAGE.TOOL", value_parser = Names::parse)]
    names: Names,
    /// The HTTPS host that the tool calls
    #[arg(long, value_parser = Host::parse)]
    host: Option<Host>,
    /// Where that host wants its API key: bearer, header:NAME, query:NAME or basic:USER
    #[arg(long, requires = "host", value_parser = access::parse_auth)]
    auth: Option<Injection>,
    /// Where a new workspace gets capsmith: a checkout, a git URL[#REV] or a version
    /// [default: where this program came from]
    #[arg(long, value_name = "SOURCE")]
    toolkit: Option<Toolkit>,
}

pub fn run(here: &Path, options: &Options) -> Result<()> {
    let Names { package, tool } = &options.names;
    let existing = Workspace::around(here).ok();
    let is_first = existing.is_none();
    let workspace = existing.unwrap_or(Workspace { root: here.to_owned() });

    let mut draft = Draft::new(&workspace.root);
    if is_first {
        start_workspace(&mut draft, &options.toolkit.clone().map_or_else(Toolkit::own, Ok)?)?;
    } else {
        ensure!(options.toolkit.is_none(), "this workspace's Cargo.toml already names its toolkit");
    }
    let before = if draft.exists(&format!("capabilities/{package}/manifest.toml")) {
        let source = read(&draft, package)?;
        ensure!(source.declaration.tool(tool).is_none(), "`{package}.{tool}` already exists");
        Some(source)
    } else {
        start_package(&mut draft, &options.names)?;
        None
    };
    add_tool(&mut draft, options, before.as_ref())?;

    let sources = [read(&draft, package)?];
    // Generating has checks of its own, which must also pass before anything is written.
    generate::stale(&workspace, &sources).context("nothing was written")?;
    draft.write()?;
    generate::write(&workspace, &sources)?;
    anstream::println!(
        "\nEdit the tool's entry in manifest.toml, its schemas and its handler. Then:\n  \
         cargo xtask generate\n  cargo xtask test {package}"
    );
    Ok(())
}

fn read(draft: &Draft, package: &str) -> Result<Source> {
    let source = capsmith_codegen::read_package_from(package, &|path| draft.read(path));
    source.inspect_err(say::problems).ok().context("nothing was written, for the problems above")
}

fn start_workspace(draft: &mut Draft, toolkit: &Toolkit) -> Result<()> {
    let manifest = template!("workspace.toml")
        .replace("{{rust_version}}", env!("CARGO_PKG_RUST_VERSION"))
        .replace("{{toolkit}}", &toolkit.dependencies());
    draft.create("Cargo.toml", manifest).context("a workspace starts in a folder of its own")?;
    draft.create("runner/Cargo.toml", template!("runner.toml"))?;
    draft.create("runner/main.rs", template!("runner.rs"))?;
    // The toolkit's messages say `cargo xtask`; this makes them true here too.
    if !draft.exists(".cargo") {
        draft.create(".cargo/config.toml", "[alias]\nxtask = \"capsmith\"\n")?;
    }
    if !draft.exists(".gitignore") {
        draft.create(".gitignore", "/target\n/dist\n")?;
    }
    Ok(())
}

fn start_package(draft: &mut Draft, names: &Names) -> Result<()> {
    for (path, template) in [
        ("Cargo.toml", template!("crate.toml")),
        ("manifest.toml", template!("manifest.toml")),
        ("src/lib.rs", template!("lib.rs")),
        ("src/main.rs", template!("main.rs")),
    ] {
        draft.create(&format!("capabilities/{}/{path}", names.package), names.fill(template))?;
    }
    if capsmith_codegen::is_reserved_id(&names.package) {
        let manifest = format!("capabilities/{}/manifest.toml", names.package);
        draft.extend(&manifest, &names.fill(template!("upload.toml")), str::len)?;
    }
    Ok(())
}

fn add_tool(draft: &mut Draft, options: &Options, before: Option<&Source>) -> Result<()> {
    let Options { names, host, .. } = options;
    let (Names { package, tool }, module) = (names, names.module());
    let folder = format!("capabilities/{package}");

    let [input, output, handler, cases] =
        if host.is_some() { tool_templates!("networked") } else { tool_templates!("pure") };
    let address = host.as_ref().map(Host::to_string).unwrap_or_default();
    for (path, template) in [
        (format!("schemas/{package}/{tool}.input.v1.json"), input),
        (format!("schemas/{package}/{tool}.output.v1.json"), output),
        (format!("{folder}/prompts/{tool}.md"), template!("prompt.md")),
        (format!("{folder}/src/{module}.rs"), handler),
        (format!("{folder}/tests/cases/{tool}.json"), cases),
    ] {
        draft.create(&path, names.fill(template).replace("{{host}}", &address))?;
    }

    let tools = before.iter().flat_map(|source| &source.declaration.tools);
    let credentials: Vec<_> = tools.flat_map(|tool| tool.credentials.clone()).collect();
    let manifest = format!("{folder}/manifest.toml");
    let entry = entry::entry(options, &toml::from_slice(&draft.read(&manifest)?)?, &credentials)?;
    draft.extend(&manifest, &entry, str::len)?;
    let line = format!("mod {module};\n");
    draft.extend(&format!("{folder}/src/lib.rs"), &line, |text| place_of_module(text, &module))
}

/// Where `mod MODULE;` goes: after the last such line that sorts before it, as rustfmt has them.
fn place_of_module(library: &str, module: &str) -> usize {
    let code = library.trim_start_matches('\u{feff}');
    let (mut offset, mut place) = (library.len() - code.len(), None);
    // An attribute or a doc comment belongs to the line below it, and must stay with that.
    let mut item_start = offset;
    for line in code.split_inclusive('\n') {
        offset += line.len();
        let declared = line.trim_end().trim_start_matches("pub ").strip_prefix("mod ");
        match declared.and_then(|rest| rest.strip_suffix(';')) {
            Some(name) if name < module => place = Some(offset),
            Some(_) => return place.unwrap_or(item_start),
            None => {}
        }
        if !line.starts_with("#[") && !line.starts_with("///") {
            item_start = offset;
        }
    }
    place.unwrap_or(offset)
}
