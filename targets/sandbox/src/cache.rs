//! Compiled components, kept on disk as they are mapped into memory.
//!
//! wasmtime's own cache compresses them, and unpacking one took a third of a command's time.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use wasmtime::Engine;
use wasmtime::component::Component;

const MOST_BYTES: u64 = 512 << 20;

pub(crate) fn default_folder() -> Option<PathBuf> {
    match env::var_os("CAPSMITH_CACHE") {
        Some(folder) => (!folder.is_empty()).then(|| folder.into()),
        None => Some(dirs::cache_dir()?.join("capsmith")),
    }
}

/// Compiles `wasm`, unless `cache` has it. A cache that cannot be used only costs time.
pub(crate) fn compile(
    engine: &Engine,
    wasm: &[u8],
    cache: Option<&Path>,
) -> wasmtime::Result<Component> {
    let warn = |why: &io::Error| tracing::warn!("not using the cache: {why}");
    // Old entries are deleted, so they get a folder to themselves.
    let folder = cache.map(|parent| parent.join("compiled-wasm"));
    let Some(folder) = folder.filter(|folder| create_private(folder).inspect_err(warn).is_ok())
    else {
        return Component::from_binary(engine, wasm);
    };
    let mut compiler = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut compiler);
    let entry = folder.join(format!("{:x}-{:x}", Sha256::digest(wasm), compiler.finish()));

    // SAFETY: only this user can write the folder, and `store` puts nothing there but wasmtime's
    // own output, under its input's digest. It replaces an entry whole, and never changes one.
    #[expect(unsafe_code, reason = "wasmtime cannot check compiled code")]
    let cached = unsafe { Component::deserialize_file(engine, &entry) };
    cached.or_else(|_| {
        let compiled = Component::from_binary(engine, wasm)?;
        _ = store(&folder, &entry, &compiled.serialize()?).inspect_err(warn);
        Ok(compiled)
    })
}

fn store(folder: &Path, entry: &Path, code: &[u8]) -> io::Result<()> {
    trim(folder, MOST_BYTES)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(code)?;
    file.as_file().sync_all()?;
    Ok(file.persist(entry).map(drop)?)
}

/// Keeps the newest files that fit in `room`.
fn trim(folder: &Path, room: u64) -> io::Result<()> {
    let files = fs::read_dir(folder)?.filter_map(|file| {
        let path = file.ok()?.path();
        let about = path.metadata().ok()?;
        Some((Reverse(about.modified().ok()?), about.len(), path))
    });
    let (mut files, mut total) = (Vec::from_iter(files), 0);
    files.sort();
    for (_, bytes, path) in files {
        total += bytes;
        if total > room {
            // Another process may have been quicker.
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

/// Cached code runs unchecked, so nobody else may be able to write it.
#[cfg(unix)]
fn create_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::metadata(folder)?;
    if found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o077 == 0 {
        return Ok(());
    }
    Err(io::Error::other(format!("{} must be yours, with mode 700", folder.display())))
}

#[cfg(not(unix))]
fn create_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn the_oldest_entries_make_room() {
        let folder = tempfile::tempdir().unwrap();
        for (name, age) in [("a", 2), ("b", 3), ("c", 1)] {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_len(10).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        trim(folder.path(), 25).unwrap();
        let kept = ["a", "b", "c"].map(|name| folder.path().join(name).exists());
        assert_eq!(kept, [true, false, true]);
    }
}
