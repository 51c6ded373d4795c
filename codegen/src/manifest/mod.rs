//! A manifest in any of its three forms: IronClaw's v3 and v2, and our short form of either.

mod expand;
mod format;
mod model;
mod node;
mod rules;
mod structure;
mod vocabulary;

use std::collections::HashSet;

use capsmith::declaration::Effect;
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Value};

pub(crate) use expand::{Assets, FullForm};
#[cfg(feature = "emit")]
pub(crate) use format::json_schema;
pub(crate) use node::Node;
pub use rules::is_reserved_id;

use crate::Problems;
use crate::source_file::SourceFile;

const V2: &str = "reborn.extension_manifest.v2";
const V3: &str = "reborn.extension_manifest.v3";

/// A manifest as its author wrote it.
pub(crate) struct Manifest<'text> {
    file: &'text SourceFile,
    root: Value,
    spans: Spanned<DeValue<'text>>,
}

impl<'text> Manifest<'text> {
    /// Parses the file and checks every rule that needs no other file.
    pub fn check(file: &'text SourceFile, problems: &mut Problems) -> Option<Self> {
        let (table, mut errors) = DeTable::parse_recoverable(file.text());
        let root = toml::from_str(file.text()).map_err(|error| errors.push(error));
        syntax_errors(file, &errors, problems);
        let spans = Spanned::new(0..file.text().len(), DeValue::Table(table.into_inner()));
        let manifest = Self { file, root: root.ok()?, spans };
        structure::check(&manifest, problems);
        rules::check(&manifest, problems);
        Some(manifest)
    }

    pub fn root(&self) -> Node<'_> {
        Node::root(self)
    }

    pub fn id(&self) -> &str {
        self.root().get("id").text()
    }

    pub fn is_v2(&self) -> bool {
        self.root().get("schema_version").text() == V2
    }

    /// Our own part of `metadata`.
    pub fn settings(&self) -> Node<'_> {
        self.root().get("metadata").get("capsmith")
    }

    pub fn tools(&self) -> Vec<Node<'_>> {
        let path = tools_path(self.is_v2());
        path.iter().fold(self.root(), |table, key| table.get(key)).items()
    }

    /// The part of a tool's id after the package.
    pub fn name_of<'a>(&self, tool: &Node<'a>) -> Option<&'a str> {
        tool.get("id").text().strip_prefix(self.id())?.strip_prefix('.')
    }

    /// A tool's own credentials or, if it uses a secret and has none, the package's.
    pub fn credentials_of<'a>(&'a self, tool: &Node<'a>) -> Vec<Node<'a>> {
        let own = tool.get(credentials_key(self.is_v2()));
        if own.exists() || !tool.get("effects").contains("use_secret") {
            return own.items();
        }
        self.root().get("credentials").items()
    }
}

/// Those of a tool's effects that are spelt right.
fn effects_of(tool: &Node) -> Vec<Effect> {
    let effects = tool.get("effects").items();
    effects.iter().filter_map(|effect| effect.value()?.clone().try_into().ok()).collect()
}

/// Reports the first error on each line, since the rest of the line follows from it.
fn syntax_errors(file: &SourceFile, errors: &[toml::de::Error], problems: &mut Problems) {
    let mut lines = HashSet::new();
    for error in errors {
        let span = error.span().unwrap_or_default();
        let (before, after) = file.text().split_at(file.text().floor_char_boundary(span.start));
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = &file.text()[line_start..before.len() + after.find('\n').unwrap_or(after.len())];
        let help = match line.chars().find(|c| !c.is_ascii()) {
            Some(odd) => format!("is the character U+{:04X} on this line meant?", u32::from(odd)),
            None => "a manifest is TOML, where text goes in double quotes".to_owned(),
        };
        if lines.insert(line_start) {
            problems.error(file.place(span), error.message(), help);
        }
    }
}

fn tools_path(v2: bool) -> &'static [&'static str] {
    if v2 { &["capability_provider", "tools", "capabilities"] } else { &["tools"] }
}

fn credentials_key(v2: bool) -> &'static str {
    if v2 { "runtime_credentials" } else { "credentials" }
}
