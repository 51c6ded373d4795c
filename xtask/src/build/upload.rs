//! IronClaw's rules for an uploaded zip.

use anyhow::{Result, ensure};
use capsmith_codegen::{Bundle, is_reserved_id, read_bundle};

use super::archive::Contents;

/// Zips `contents`, if IronClaw would take the result.
pub fn zip(contents: &Contents) -> Result<Vec<u8>> {
    let files = &contents.files;
    at_most(Bundle::MOST_ENTRIES, files.len() as u64, "files")?;
    at_most(Bundle::MOST_UNPACKED_BYTES, contents.size(), "bytes unpacked")?;

    // Every entry but the manifest is named in it, so this judges their names too.
    let read = |path: &str| files.get(path).cloned().ok_or(std::io::ErrorKind::NotFound.into());
    let Bundle { declaration, module } = read_bundle(&read)?;
    at_most(Bundle::MOST_MANIFEST_BYTES, files["manifest.toml"].len() as u64, "bytes of manifest")?;
    ensure!(
        !is_reserved_id(&declaration.id),
        "the id `{}` is reserved: give another as `id` under [metadata.capsmith.upload]",
        declaration.id
    );
    // After the magic number and a version comes the layer: 1, where a core module has 0.
    let is_component = matches!(read(&module)?[..], [0, b'a', b's', b'm', _, _, 1, 0, ..]);
    ensure!(is_component, "{module} is not a WASM component");

    let zip = contents.zip()?;
    at_most(Bundle::MOST_ZIPPED_BYTES, zip.len() as u64, "bytes zipped")?;
    Ok(zip)
}

fn at_most(limit: u64, found: u64, what: &str) -> Result<()> {
    ensure!(found <= limit, "it has {found} {what}, and the limit is {limit}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;
    use crate::build::archive::Files;
    use crate::tests::Scratch;

    const MODULE: &str = "wasm/notes.wasm";

    #[test]
    fn each_rule_refuses_by_name() {
        let mut sound = Scratch::with("notes.add").source("notes").upload().files;
        sound.insert(MODULE.into(), b"\0asm\x0d\0\x01\0".into());
        let zip_after = |change: &dyn Fn(&mut Files)| {
            let mut files = sound.clone();
            change(&mut files);
            zip(&Contents { files, program: None }).map(drop).map_err(|error| error.to_string())
        };
        let refuses = |reason: &str, change: &dyn Fn(&mut Files)| {
            let refusal = zip_after(change).expect_err(reason);
            assert!(refusal.contains(reason), "{refusal}");
        };
        let grow = |files: &mut Files, name: &str, more: &[u8]| {
            files.get_mut(name).unwrap().extend(more);
        };

        assert_eq!(zip_after(&|_| ()), Ok(()));
        refuses("not a WASM component", &|files| files.get_mut(MODULE).unwrap()[6] = 0);
        refuses("add.md is missing", &|files| files.retain(|name, _| !name.ends_with(".md")));
        refuses("513 files", &|files| files.extend((5..513).map(|n| (n.to_string(), vec![]))));
        refuses("bytes unpacked", &|files| grow(files, MODULE, &vec![0; 64 << 20]));
        refuses("bytes of manifest", &|files| grow(files, "manifest.toml", &[b'#'; 256 << 10]));
        refuses("bytes zipped", &|files| {
            // Deflate looks back 32 KiB, so it cannot shrink repeats of 64 KiB of noise.
            let noise = (0..2048_u16).flat_map(|n| Sha256::digest(n.to_le_bytes()));
            grow(files, MODULE, &noise.collect::<Vec<_>>().repeat(129));
        });
        refuses("`slack` is reserved", &|files| {
            let text = String::from_utf8_lossy(&files["manifest.toml"]);
            files.insert("manifest.toml".into(), text.replace("\"notes", "\"slack").into());
        });
    }
}
