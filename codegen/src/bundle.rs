//! An IronClaw bundle: reading one, and what goes into one.

use std::collections::BTreeMap;

use capsmith::Declaration;

use crate::manifest::{FullForm, Manifest};
use crate::read::{Origin, Reader};
use crate::{Problems, ReadFile};

/// What a bundle declares.
#[derive(Debug, Clone)]
pub struct Bundle {
    pub declaration: Declaration,
    /// The path of the component within the bundle.
    pub module: String,
}

/// IronClaw's limits on an upload.
impl Bundle {
    pub const MOST_ENTRIES: u64 = 512;
    pub const MOST_ZIPPED_BYTES: u64 = 8 << 20;
    pub const MOST_UNPACKED_BYTES: u64 = 64 << 20;
    pub const MOST_MANIFEST_BYTES: u64 = 256 << 10;
}

/// Reads `manifest.toml` and every schema and prompt that it names.
///
/// Schemas are parsed but not compiled, which a caller does for the tool that it runs.
pub fn read_bundle(read: ReadFile) -> Result<Bundle, Problems> {
    let mut reader = Reader::new(Origin::Bundle, read);
    let file = reader.manifest_file()?;
    let package = Manifest::check(&file, &mut reader.problems).and_then(|manifest| {
        let kind = manifest.root().get("runtime").get("kind");
        if kind.text() != "wasm" {
            let help = "only a bundle with a WASM component can be run";
            reader.problems.error(kind.place(), "the bundle's runtime is not `wasm`", help);
        }
        reader.package(&manifest)
    });
    let (full, declaration) = package.ok_or_else(|| reader.problems.without_warnings())?;
    Ok(Bundle { declaration, module: full.module().to_owned() })
}

/// The contents of a bundle, all but its component.
#[derive(Debug, Clone)]
pub struct Layout {
    /// The id in its manifest.
    pub id: String,
    /// Where the component goes.
    pub module: String,
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Layout {
    pub(crate) fn new<'a>(
        manifest: &FullForm,
        assets: impl IntoIterator<Item = (&'a String, &'a String)>,
    ) -> Self {
        let assets = assets.into_iter().map(|(path, text)| (path.clone(), text.clone().into()));
        Self {
            id: manifest.id().to_owned(),
            module: manifest.module().to_owned(),
            files: assets.chain([("manifest.toml".to_owned(), manifest.text().into())]).collect(),
        }
    }
}
