//! A bundle as a zip file, held to IronClaw's rules for an upload. Nothing is unpacked to disk.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use capsmith_codegen::Bundle;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Fault, Source, read_at_most};

pub(super) struct Archive(ZipArchive<Cursor<Arc<[u8]>>>);

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let bytes = read_at_most(File::open(path)?, Bundle::MOST_ZIPPED_BYTES)?;
        let bytes = Arc::<[u8]>::from(bytes.ok_or(Fault::TooLargeZipped)?);
        let not_zip = |error: ZipError| Fault::NotZip(error.to_string());
        let mut zip = ZipArchive::new(Cursor::new(bytes.clone())).map_err(not_zip)?;

        let directory = bytes.get(zip.central_directory_start() as usize..).unwrap_or_default();
        let mut names = BTreeSet::new();
        for name in listed_names(directory).map(String::from_utf8_lossy) {
            if !is_plain_path(name.strip_suffix('/').unwrap_or(&name)) {
                return Err(Fault::EscapingEntry(name.into_owned()));
            }
            if let Some(repeated) = names.replace(name) {
                return Err(Fault::RepeatedEntry(repeated.into_owned()));
            }
            if names.len() as u64 > Bundle::MOST_ENTRIES {
                return Err(Fault::TooManyEntries);
            }
        }

        // These sizes are only claims; reading is bounded as well.
        let mut unpacked = 0_u64;
        for index in 0..zip.len() {
            unpacked = unpacked.saturating_add(zip.by_index_raw(index).map_err(not_zip)?.size());
        }
        if unpacked > Bundle::MOST_UNPACKED_BYTES {
            return Err(Fault::TooLargeUnpacked);
        }
        Ok(Self(zip))
    }
}

impl Source for Archive {
    fn file(&mut self, name: &str) -> io::Result<impl Read> {
        let Some(index) = self.0.index_for_name(name) else {
            let wrapped = format!("/{name}");
            let message = match self.0.file_names().find(|entry| entry.ends_with(&wrapped)) {
                Some(entry) => format!("the zip has it as {entry:?}; zip the folder's contents"),
                None => "the zip has no such entry".to_owned(),
            };
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        };
        Ok(self.0.by_index(index)?)
    }
}

/// Every name in a central directory. The `zip` crate silently keeps only the last of a repeat.
fn listed_names(mut directory: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (header, rest) = directory.split_first_chunk::<46>()?;
        header.strip_prefix(b"PK\x01\x02")?;
        let [name, extra, comment] =
            [28, 30, 32].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
        directory = rest.get(name + extra + comment..)?;
        Some(&rest[..name])
    })
}

fn is_plain_path(name: &str) -> bool {
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !has_drive
        && !name.contains(|character: char| character == '\\' || character.is_control())
        && name.split('/').all(|part| !matches!(part, "" | "." | ".."))
}
