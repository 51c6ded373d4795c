//! The `dist/` folder: writes only what changed, each file whole, and keeps SHA256SUMS true.

use std::collections::BTreeMap;
use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::archive::Files;
use crate::say;

const ARCHIVE_ENDINGS: [&str; 3] = [".zip", ".tar.gz", ".mcpb"];

/// Tells that a file has changed, without reading it.
#[derive(Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    modified: SystemTime,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs_err::metadata(path)?;
        Ok(Self { size: metadata.len(), modified: metadata.modified()? })
    }
}

/// What is known of an archive, for as long as it keeps its stamp.
#[derive(Serialize, Deserialize)]
struct Record {
    stamp: Stamp,
    sha256: String,
    /// A hash of what it was made from, if we made it.
    inputs: Option<u64>,
}

pub struct Dist {
    folder: PathBuf,
    records: BTreeMap<String, Record>,
    /// Holds the records between runs. Locked, so that builds take turns.
    ledger: fs_err::File,
    /// Of this program, another build of which may pack differently.
    packer: Stamp,
}

impl Dist {
    pub fn open(root: &Path, target_directory: &Path) -> Result<Self> {
        let packer = Stamp::of(&env::current_exe()?)?;
        fs_err::create_dir_all(target_directory)?;
        let path = target_directory.join("capsmith-dist.json");
        let mut ledger =
            fs_err::OpenOptions::new().read(true).write(true).create(true).open(path)?;
        if ledger.file().try_lock().is_err() {
            say::status("Blocking", "waiting for another build of dist/");
            ledger.file().lock()?;
        }
        let mut json = Vec::new();
        ledger.read_to_end(&mut json)?;
        // Only a cache: without it, everything is written again.
        let records = serde_json::from_slice(&json).unwrap_or_default();

        let mut dist = Self { folder: root.join("dist"), records, ledger, packer };
        fs_err::create_dir_all(&dist.folder)?;
        dist.take_stock()?;
        Ok(dist)
    }

    /// Writes the archive `name`, unless it is there already, made from the same `inputs`.
    pub fn archive(
        &mut self,
        name: &str,
        inputs: &impl Hash,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<PathBuf> {
        let mut hasher = DefaultHasher::new();
        (inputs, self.packer).hash(&mut hasher);
        let inputs = Some(hasher.finish());

        let path = self.folder.join(name);
        if self.records.get(name).is_none_or(|record| record.inputs != inputs) {
            say::status("Packing", name);
            let bytes = make()?;
            replace(&path, |draft| fs_err::write(draft, &bytes))?;
            let record = Record { stamp: Stamp::of(&path)?, sha256: sha256(&bytes), inputs };
            self.records.insert(name.to_owned(), record);
            self.save()?;
        }
        Ok(path)
    }

    /// Copies a program in. Its old copy may be running.
    pub fn program(&self, name: &str, built: &Path) -> Result<()> {
        let path = self.folder.join(name);
        if fs_err::read(&path).ok() != Some(fs_err::read(built)?) {
            replace(&path, |draft| fs_err::copy(built, draft).map(drop))?;
        }
        Ok(())
    }

    /// Makes the folder `name` hold `files` and nothing else.
    pub fn folder(&self, name: &str, files: &Files) -> Result<()> {
        let folder = self.folder.join(name);
        if folder.exists() {
            fs_err::remove_dir_all(&folder)?;
        }
        for (name, bytes) in files {
            replace(&folder.join(name), |draft| fs_err::write(draft, bytes))?;
        }
        Ok(())
    }

    /// Makes the records match the archives that are there now, whoever put them there.
    fn take_stock(&mut self) -> Result<()> {
        let mut known = std::mem::take(&mut self.records);
        for entry in fs_err::read_dir(&self.folder)? {
            let entry = entry?;
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if ARCHIVE_ENDINGS.iter().any(|ending| name.ends_with(ending)) && path.is_file() {
                let stamp = Stamp::of(&path)?;
                let record = match known.remove(&name) {
                    Some(record) if record.stamp == stamp => record,
                    _ => Record { stamp, sha256: sha256(&fs_err::read(path)?), inputs: None },
                };
                self.records.insert(name, record);
            }
        }
        self.save()
    }

    fn save(&mut self) -> Result<()> {
        let lines =
            self.records.iter().map(|(name, record)| format!("{}  {name}\n", record.sha256));
        let sums: String = lines.collect();
        replace(&self.folder.join("SHA256SUMS"), |draft| fs_err::write(draft, sums))?;
        self.ledger.set_len(0)?;
        self.ledger.rewind()?;
        Ok(self.ledger.write_all(&serde_json::to_vec(&self.records)?)?)
    }
}

/// Has `write` make a draft beside `path`, then swaps it in, so that nobody sees half a file.
fn replace(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    fs_err::create_dir_all(path.with_file_name(""))?;
    let draft = path.with_added_extension("part");
    write(&draft)?;
    fs_err::rename(draft, path)
}

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    const NOTHING: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

    fn open(root: &Path) -> Dist {
        Dist::open(root, &root.join("target")).unwrap()
    }

    #[test]
    fn an_archive_is_made_again_only_when_it_or_its_inputs_changed() {
        let root = tempfile::tempdir().unwrap();
        let makes = |inputs: u8| {
            let mut made = false;
            let make = || {
                made = true;
                Ok(vec![inputs])
            };
            open(root.path()).archive("a.zip", &inputs, make).unwrap();
            made
        };
        assert_eq!([makes(1), makes(1), makes(2), makes(2)], [true, false, true, false]);
        fs_err::write(root.path().join("dist/a.zip"), "damaged").unwrap();
        assert!(makes(2));
        fs_err::remove_dir_all(root.path().join("dist")).unwrap();
        assert!(makes(2));
    }

    #[test]
    fn the_sums_follow_partial_and_failed_builds() {
        let root = tempfile::tempdir().unwrap();
        let sums = || fs_err::read_to_string(root.path().join("dist/SHA256SUMS")).unwrap();
        open(root.path()).archive("b.zip", &1, || Ok(b"abc".into())).unwrap();
        open(root.path()).archive("a.mcpb", &1, || Ok(Vec::new())).unwrap();
        assert!(open(root.path()).archive("b.zip", &2, || bail!("refused")).is_err());
        assert_eq!(sums(), format!("{NOTHING}  a.mcpb\n{ABC}  b.zip\n"));

        fs_err::rename(root.path().join("dist/b.zip"), root.path().join("dist/a.mcpb")).unwrap();
        open(root.path());
        assert_eq!(sums(), format!("{ABC}  a.mcpb\n"));
    }

    #[test]
    fn a_folder_keeps_nothing_of_an_earlier_build() {
        let root = tempfile::tempdir().unwrap();
        let dist = open(root.path());
        for name in ["old/a", "new/b"] {
            dist.folder("line/notes/", &[(name.to_owned(), vec![1])].into()).unwrap();
        }
        let folder = root.path().join("dist/line/notes");
        assert!(folder.join("new/b").is_file() && !folder.join("old").exists());
    }
}
