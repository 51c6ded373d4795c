//! Archives whose bytes depend on their contents alone: sorted, with fixed times, owners and modes.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

/// 1980-01-01, the earliest time that a zip can hold. GNU tar warns of a time of 0.
const TAR_TIME: u64 = 315_532_800;

pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Default, Hash)]
pub struct Contents {
    pub files: Files,
    /// The one file that is executable.
    pub program: Option<String>,
}

impl Contents {
    pub fn with_program(mut self, name: &str, path: &Path) -> Result<Self> {
        self.files.insert(name.to_owned(), fs_err::read(path)?);
        self.program = Some(name.to_owned());
        Ok(self)
    }

    pub fn size(&self) -> u64 {
        self.files.values().map(|bytes| bytes.len() as u64).sum()
    }

    pub fn zip(&self) -> Result<Vec<u8>> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::DEFAULT)
            .system(System::Unix);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.files {
            zip.start_file(name, options.unix_permissions(self.mode(name)))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// A gzipped tar that unpacks into `folder`.
    pub fn tar_gz(&self, folder: &str) -> Result<Vec<u8>> {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        for (name, bytes) in &self.files {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(tar::EntryType::Regular);
            header.set_size(bytes.len() as u64);
            header.set_mode(self.mode(name));
            header.set_mtime(TAR_TIME);
            header.set_uid(0);
            header.set_gid(0);
            tar.append_data(&mut header, format!("{folder}/{name}"), bytes.as_slice())?;
        }
        Ok(tar.into_inner()?.finish()?)
    }

    fn mode(&self, name: &str) -> u32 {
        if self.program.as_deref() == Some(name) { 0o755 } else { 0o644 }
    }
}

#[cfg(test)]
mod tests {
    use std::io::read_to_string;

    use flate2::read::GzDecoder;
    use zip::ZipArchive;

    use super::*;

    fn sample() -> Contents {
        let files = [("run", "code"), ("TOOLS.md", "words")];
        let files = files.map(|(name, text)| (name.to_owned(), text.into())).into();
        Contents { files, program: Some("run".into()) }
    }

    #[test]
    fn a_zip_holds_modes_and_no_time_of_day() {
        let mut zip = ZipArchive::new(Cursor::new(sample().zip().unwrap())).unwrap();
        for (index, expected) in [(0o100644, "words"), (0o100755, "code")].into_iter().enumerate() {
            let entry = zip.by_index(index).unwrap();
            assert_eq!(entry.last_modified(), Some(DateTime::DEFAULT));
            assert_eq!((entry.unix_mode().unwrap(), &*read_to_string(entry).unwrap()), expected);
        }
    }

    #[test]
    fn a_tarball_unpacks_into_one_folder() {
        let tarball = sample().tar_gz("notes-1").unwrap();
        let mut tar = tar::Archive::new(GzDecoder::new(tarball.as_slice()));
        let entries = tar.entries().unwrap().map(|entry| {
            let header = entry.unwrap().header().clone();
            let (mode, time) = (header.mode().unwrap(), header.mtime().unwrap());
            format!("{mode:o} {time} {}", header.path().unwrap().display())
        });
        let expected = ["644 315532800 notes-1/TOOLS.md", "755 315532800 notes-1/run"];
        assert_eq!(entries.collect::<Vec<_>>(), expected);
    }
}
