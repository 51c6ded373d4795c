//! Reads a manifest and the files that it names, from a source tree or from a bundle.

use std::collections::BTreeMap;
use std::io;

use capsmith::Declaration;
use serde_json::Value;

use crate::Problems;
use crate::manifest::{Assets, FullForm, Manifest, Node};
use crate::schema::{self, Role};
use crate::source_file::{ReadFile, SourceFile};

const ANY_OBJECT: &str = r#"{"type": "object"}"#;
const PROMPT_BYTES: usize = 16 * 1024;

/// Where the files that a manifest names are found.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// At the paths as written, and only those.
    Bundle,
    /// `schemas/` at the workspace's root, the rest in the package's folder; some by convention.
    Tree { package: &'a str },
}

impl Origin<'_> {
    pub fn locate(self, path: &str) -> String {
        match self {
            Self::Tree { package } if !path.starts_with("schemas/") => {
                format!("capabilities/{package}/{path}")
            }
            _ => path.to_owned(),
        }
    }
}

pub(crate) struct Reader<'a> {
    origin: Origin<'a>,
    read: ReadFile<'a>,
    pub problems: Problems,
    /// Every file that was read, by its own path.
    pub sources: BTreeMap<String, SourceFile>,
    /// What a bundle holds at each path that the manifest names.
    pub assets: BTreeMap<String, String>,
    schemas: BTreeMap<String, Value>,
}

impl<'a> Reader<'a> {
    pub fn new(origin: Origin<'a>, read: ReadFile<'a>) -> Self {
        let (problems, sources, assets, schemas) = Default::default();
        Self { origin, read, problems, sources, assets, schemas }
    }

    pub fn manifest_file(&mut self) -> Result<SourceFile, Problems> {
        let path = self.origin.locate("manifest.toml");
        self.file(&path).map_err(|error| {
            let mut problems = Problems::default();
            let message = format!("cannot read {path}: {error}");
            problems.error(SourceFile::new(&path, "").start(), message, "a package starts here");
            problems
        })
    }

    /// Reads and checks each tool's files. With no error so far, gives the whole package.
    pub fn package(&mut self, manifest: &Manifest) -> Option<(FullForm, Declaration)> {
        let tools = manifest.tools();
        let assets: Vec<_> = tools.iter().filter_map(|tool| self.tool(manifest, tool)).collect();
        if self.problems.errors() > 0 {
            return None;
        }
        let full = FullForm::of(manifest, &assets);
        let declared = full.declaration(
            |path| self.schemas[path].clone(),
            |path| self.assets[path].clone().into(),
        );
        let declaration = declared.map_err(|error| {
            let help = "write whole numbers without a decimal point";
            self.problems.error(manifest.root().place(), error.to_string(), help);
        });
        Some((full, declaration.ok()?))
    }

    /// The text of each file in a list of paths.
    pub fn extra_files(&mut self, paths: &[Node]) -> BTreeMap<String, String> {
        let found = paths.iter().filter_map(|path| self.find(path, String::new(), true));
        found.map(|(path, file)| (path, file.text().to_owned())).collect()
    }

    fn tool(&mut self, manifest: &Manifest, tool: &Node) -> Option<Assets> {
        let (package, name) = (manifest.id(), manifest.name_of(tool)?);
        let schema_path = |role| format!("schemas/{package}/{name}.{role}.v1.json");
        let input_key = tool.get("input_schema_ref");
        // IronClaw keeps the schemas of its standard operations to itself.
        let input = if tool.get("standard_op").exists() && !input_key.exists() {
            let path = schema_path("input");
            let file = self.file(&self.origin.locate(&path));
            Some((path.clone(), file.unwrap_or_else(|_| SourceFile::new(&path, ANY_OBJECT))))
        } else {
            self.find(&input_key, schema_path("input"), true)
        };
        let output = self.find(&tool.get("output_schema_ref"), schema_path("output"), false);
        let prompt_key = tool.get("prompt_doc_ref");
        let prompt = self.find(&prompt_key, format!("prompts/{name}.md"), false);
        let output_schema = output.map(|(path, file)| self.schema(path, &file, Role::Output));
        let prompt = prompt.map(|(path, file)| {
            // Where IronClaw's own packages have them, so that ours can replace one.
            let usual = format!("prompts/{package}/{name}.md");
            self.prompt(if prompt_key.exists() { path } else { usual }, &file)
        });
        let input_schema = input.map(|(path, file)| self.schema(path, &file, Role::Input))?;
        Some(Assets { input_schema, output_schema, prompt })
    }

    /// The file that `key` names, or else the conventional one.
    fn find(&mut self, key: &Node, usual: String, needed: bool) -> Option<(String, SourceFile)> {
        let needed = needed || key.exists();
        if !needed && matches!(self.origin, Origin::Bundle) {
            return None;
        }
        let path = if key.exists() { key.text().to_owned() } else { usual };
        // Such a path has been reported, and must not be followed out of the package.
        if path.split('/').any(|part| matches!(part, "" | "..")) {
            return None;
        }
        let located = self.origin.locate(&path);
        match self.file(&located) {
            Ok(file) => return Some((path, file)),
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                let message = format!("cannot read {located}: {error}");
                self.problems.error(key.place(), message, "make it a readable UTF-8 text file");
            }
            Err(_) if needed => {
                let help = format!("create it, or name another file with `{}`", key.key());
                self.problems.error(key.place(), format!("{located} is missing"), help);
            }
            Err(_) => {}
        }
        None
    }

    fn file(&mut self, path: &str) -> io::Result<SourceFile> {
        let file = SourceFile::read(path, self.read)?;
        self.sources.insert(path.to_owned(), file.clone());
        Ok(file)
    }

    fn schema(&mut self, path: String, file: &SourceFile, role: Role) -> String {
        if self.schemas.contains_key(&path) {
            return path;
        }
        let mut problems = std::mem::take(&mut self.problems);
        let loaded = match self.origin {
            Origin::Bundle => schema::parse(file, &mut problems).map(|v| (v, file.text().into())),
            Origin::Tree { .. } => schema::load(file, role, &mut |p| self.file(p), &mut problems),
        };
        self.problems = problems;
        if let Some((schema, text)) = loaded {
            self.schemas.insert(path.clone(), schema);
            self.assets.insert(path.clone(), text);
        }
        path
    }

    fn prompt(&mut self, path: String, file: &SourceFile) -> String {
        if file.text().len() > PROMPT_BYTES {
            let message = format!("IronClaw's catalogue takes {PROMPT_BYTES} bytes of a prompt");
            self.problems.warn(file.start(), message, "shorten the page");
        }
        self.assets.insert(path.clone(), file.text().to_owned());
        path
    }
}
