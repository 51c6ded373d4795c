//! Changes to a workspace, held back until they are known to be sound.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::say;

pub struct Draft<'a> {
    root: &'a Path,
    created: BTreeMap<String, String>,
    extended: BTreeMap<String, String>,
}

impl<'a> Draft<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, created: BTreeMap::new(), extended: BTreeMap::new() }
    }

    pub fn exists(&self, path: &str) -> bool {
        self.created.contains_key(path) || self.root.join(path).symlink_metadata().is_ok()
    }

    /// A file as it would be.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.created.get(path).or(self.extended.get(path)) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => fs_err::read(self.root.join(path)),
        }
    }

    pub fn create(&mut self, path: &str, text: impl Into<String>) -> Result<()> {
        ensure!(!self.exists(path), "{path} is in the way, and `new` overwrites nothing");
        self.created.insert(path.to_owned(), text.into());
        Ok(())
    }

    /// Adds whole lines to a file, at the offset that `place` finds, with the file's line endings.
    pub fn extend(&mut self, path: &str, lines: &str, place: impl Fn(&str) -> usize) -> Result<()> {
        let mut text = String::from_utf8(self.read(path)?)?;
        let at = place(&text);
        let gap = if at == 0 || text[..at].ends_with('\n') { "" } else { "\n" };
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        text.insert_str(at, &format!("{gap}{lines}").replace('\n', newline));
        let is_new = self.created.contains_key(path);
        if is_new { &mut self.created } else { &mut self.extended }.insert(path.to_owned(), text);
        Ok(())
    }

    pub fn write(self) -> Result<()> {
        for (path, text) in self.created {
            let file = self.root.join(&path);
            fs_err::create_dir_all(file.with_file_name(""))?;
            fs_err::File::create_new(file)?.write_all(text.as_bytes())?;
            say::status("Created", path);
        }
        for (path, text) in self.extended {
            // Swapped in whole: a full disk must not cost the author a file.
            let file = fs_err::canonicalize(self.root.join(&path))?;
            let mut longer = tempfile::NamedTempFile::new_in(file.with_file_name(""))?;
            longer.write_all(text.as_bytes())?;
            longer.as_file().set_permissions(fs_err::metadata(&file)?.permissions())?;
            longer.persist(file)?;
            say::status("Extended", path);
        }
        Ok(())
    }
}
