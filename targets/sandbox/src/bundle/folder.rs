//! A bundle as a folder.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Fault, Source};

pub(super) struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Ok(Self(path.canonicalize()?))
    }
}

impl Source for Folder {
    fn file(&mut self, name: &str) -> io::Result<impl Read> {
        // A link could otherwise pass one of the user's files off as a prompt, and so to a model.
        let path = self.0.join(name).canonicalize()?;
        if !path.starts_with(&self.0) {
            return Err(io::Error::other("it links to a place outside the bundle"));
        }
        if !path.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        File::open(path)
    }
}
