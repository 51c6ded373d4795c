//! A package in a workspace: `capabilities/<name>/` and `schemas/<name>/`.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use capsmith::Declaration;
use serde::Deserialize;

use crate::manifest::{FullForm, Manifest};
use crate::problems::{Place, nearest};
use crate::read::{Origin, Reader};
use crate::source_file::SourceFile;
use crate::{Bundle, Layout, Problems, ReadFile};

/// A package that has been read and has passed every check.
#[derive(Debug, Clone)]
pub struct Source {
    pub declaration: Declaration,
    pub settings: Settings,
    pub warnings: Problems,
    manifest: FullForm,
    assets: BTreeMap<String, String>,
    bundled_assets: BTreeMap<String, String>,
    /// Every file that was read, by its path from the workspace's root.
    pub(crate) files: BTreeMap<String, SourceFile>,
    /// Where each tool's id stands.
    #[cfg_attr(not(feature = "emit"), expect(dead_code))]
    pub(crate) tool_places: Vec<Place>,
}

/// The part of `[metadata.capsmith]` that concerns building.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The cargo arguments that run the package's demo.
    pub demo: Vec<String>,
    pub author: Option<String>,
    pub privacy_policies: Vec<String>,
    /// The size that a component must not pass.
    pub max_guest_bytes: Option<u64>,
    bundled_module: Option<String>,
}

impl Source {
    /// The bundle that IronClaw takes as an upload.
    pub fn upload(&self) -> Layout {
        Layout::new(&self.manifest.clone().for_upload(), &self.assets)
    }

    /// The folder that replaces a package built into IronClaw, if this one is meant to.
    pub fn bundled(&self) -> Option<Layout> {
        let manifest = self.manifest.clone().with_module(self.settings.bundled_module.as_ref()?);
        Some(Layout::new(&manifest, self.assets.iter().chain(&self.bundled_assets)))
    }
}

/// The folders under `capabilities/` that hold a manifest, in order.
pub fn package_names(root: &Path) -> io::Result<Vec<String>> {
    let folder = root.join("capabilities");
    let mut names = file_names(&folder)?;
    names.retain(|name| folder.join(name).join("manifest.toml").is_file());
    Ok(names)
}

/// Reads a package from disk. A schema or prompt that nothing uses is a warning.
pub fn read_package(root: &Path, name: &str) -> Result<Source, Problems> {
    let mut source = read_package_from(name, &|path| fs::read(root.join(path)))?;
    let folders = [format!("schemas/{name}"), format!("capabilities/{name}/prompts")];
    for folder in folders {
        for file in file_names(&root.join(&folder)).unwrap_or_default() {
            let path = format!("{folder}/{file}");
            if (file.ends_with(".json") || file.ends_with(".md"))
                && !source.files.contains_key(&path)
            {
                let tool = file.split('.').next().unwrap_or_default();
                let names = source.declaration.tools.iter().map(|tool| tool.name.as_str());
                let help = match nearest(tool, names) {
                    Some(tool) => format!(
                        "the tool's files are {tool}.input.v1.json, {tool}.output.v1.json and {tool}.md"
                    ),
                    None => "declare its tool in manifest.toml, or delete it".to_owned(),
                };
                let place = SourceFile::new(&path, "").start();
                source.warnings.warn(place, format!("nothing uses {path}"), help);
            }
        }
    }
    Ok(source)
}

/// Reads a package through `read`, whose paths start at the workspace's root.
pub fn read_package_from(name: &str, read: ReadFile) -> Result<Source, Problems> {
    let mut reader = Reader::new(Origin::Tree { package: name }, read);
    let file = reader.manifest_file()?;
    let Some(manifest) = Manifest::check(&file, &mut reader.problems) else {
        return Err(reader.problems);
    };
    let id = manifest.root().get("id");
    if id.exists() && id.text() != name {
        let help = "a package's folder, crate and id share one name";
        reader.problems.error(id.place(), format!("this manifest is in the folder `{name}`"), help);
    }
    let bundled_assets = reader.extra_files(&manifest.settings().get("bundled_files").items());
    let Some((full, declaration)) = reader.package(&manifest) else {
        return Err(reader.problems);
    };
    let limit = Bundle::MOST_MANIFEST_BYTES;
    if full.text().len() as u64 > limit {
        let message = format!("written out, this is over IronClaw's {limit} bytes");
        reader.problems.warn(file.start(), message, "split the package to upload it");
    }
    let settings = manifest.settings().value().and_then(|table| table.clone().try_into().ok());
    Ok(Source {
        declaration,
        settings: settings.unwrap_or_default(),
        warnings: reader.problems,
        manifest: full,
        assets: reader.assets,
        bundled_assets,
        files: reader.sources,
        tool_places: manifest.tools().iter().map(|tool| tool.get("id").place()).collect(),
    })
}

fn file_names(folder: &Path) -> io::Result<Vec<String>> {
    let entries = fs::read_dir(folder)?;
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}
