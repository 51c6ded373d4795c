//! Writes a package's generated files.

mod keywords;
mod module;
mod names;
mod reference;
mod refine;
mod shape;
mod text;
mod types;

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::{Problems, Source, json_text, manifest};

/// The files that `source` generates, by their paths from the workspace's root.
///
/// It fails only where tools' names cannot be told apart in Rust.
pub fn generate(source: &Source) -> Result<BTreeMap<PathBuf, String>, Problems> {
    let names = names::of_tools(source)?;
    let folder = PathBuf::from("capabilities").join(&source.declaration.id);
    let mut manifest_schema = manifest::json_schema();
    manifest_schema.sort_all_objects();
    Ok(BTreeMap::from([
        (folder.join("src").join("generated.rs"), module::render(source, &names)),
        (folder.join("TOOLS.md"), reference::render(&source.declaration)),
        (
            ["schemas", "manifest.v1.json"].iter().collect(),
            json_text::pretty(&manifest_schema) + "\n",
        ),
    ]))
}
