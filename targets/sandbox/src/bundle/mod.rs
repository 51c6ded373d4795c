//! Reads and checks a bundle. None of its code is compiled or run here.

mod archive;
mod component;
mod folder;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use capsmith::Declaration;
use capsmith_codegen::{Bundle as Upload, Problems};
use sha2::{Digest, Sha256};

pub(crate) use component::Component;
pub use component::Line;

/// An IronClaw bundle that has been read and checked.
pub struct Bundle {
    pub(crate) declaration: Declaration,
    pub(crate) component: Component,
    identity: String,
}

/// A bundle that was refused.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {}: {fault}", path.display())]
pub struct BundleError {
    pub path: PathBuf,
    pub fault: Fault,
}

/// What is wrong with a bundle.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is neither a folder nor a zip file ({0})")]
    NotZip(String),
    #[error("the zip file is larger than {} MiB", Upload::MOST_ZIPPED_BYTES >> 20)]
    TooLargeZipped,
    #[error("it is larger than {} MiB when unpacked", Upload::MOST_UNPACKED_BYTES >> 20)]
    TooLargeUnpacked,
    #[error("it has more than {} entries", Upload::MOST_ENTRIES)]
    TooManyEntries,
    #[error("the entry {0:?} appears twice")]
    RepeatedEntry(String),
    #[error("the entry {0:?} is not a plain path inside the bundle")]
    EscapingEntry(String),
    #[error(transparent)]
    Manifest(Box<Problems>),
    #[error("its module {0:?} cannot be read: {1}")]
    MissingModule(String, io::Error),
    #[error("its module is a core WASM module, not a component; build it for wasm32-wasip2")]
    CoreModule,
    #[error("its module is not a WASM component ({0})")]
    NotComponent(String),
    #[error("its component does not export `near:agent/tool`")]
    NoToolExport,
    #[error("its component uses {0:?}, an unknown WIT version; 0.3 and 0.4 are supported")]
    UnknownWit(String),
}

impl Bundle {
    /// Reads the zip file or folder at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, BundleError> {
        let path = path.as_ref();
        let bundle = if path.is_dir() {
            folder::Folder::open(path).and_then(Self::read)
        } else {
            archive::Archive::open(path).and_then(Self::read)
        };
        bundle.map_err(|fault| BundleError { path: path.to_owned(), fault })
    }

    fn read(source: impl Source) -> Result<Self, Fault> {
        let files = RefCell::new(Files {
            source,
            read: BTreeMap::new(),
            room: Upload::MOST_UNPACKED_BYTES,
        });
        let read = |name: &str| files.borrow_mut().get(name);
        let capsmith_codegen::Bundle { declaration, module } = capsmith_codegen::read_bundle(&read)
            .map_err(|problems| Fault::Manifest(Box::new(problems)))?;
        let bytes = read(&module).map_err(|error| Fault::MissingModule(module, error))?;
        let component = Component::inspect(bytes)?;
        Ok(Self { declaration, component, identity: files.into_inner().digest() })
    }

    pub fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    /// The WIT line that its component speaks.
    pub fn line(&self) -> Line {
        self.component.line
    }

    /// A SHA-256 digest, in hex, of the manifest and every file that it names.
    ///
    /// Grants and sign-ins are kept under it, since any bundle can claim any id or path.
    pub fn identity(&self) -> &str {
        &self.identity
    }
}

/// Where a bundle's files are.
trait Source {
    fn file(&mut self, name: &str) -> io::Result<impl Read>;
}

/// Reads each file once, so that the bytes that are digested are the bytes that are used.
struct Files<S> {
    source: S,
    read: BTreeMap<String, Vec<u8>>,
    room: u64,
}

impl<S: Source> Files<S> {
    fn get(&mut self, name: &str) -> io::Result<Vec<u8>> {
        if !self.read.contains_key(name) {
            let bytes = read_at_most(self.source.file(name)?, self.room)?;
            // An overrun uses up the room, so that each later file is refused at its first byte.
            self.room -= bytes.as_ref().map_or(self.room, |bytes| bytes.len() as u64);
            let bytes = bytes.ok_or_else(|| io::Error::other(Fault::TooLargeUnpacked))?;
            self.read.insert(name.to_owned(), bytes);
        }
        Ok(self.read[name].clone())
    }

    fn digest(&self) -> String {
        let mut digest = Sha256::new();
        for part in self.read.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]) {
            digest.update((part.len() as u64).to_le_bytes());
            digest.update(part);
        }
        format!("{:x}", digest.finalize())
    }
}

/// Everything in `reader`, or `None` if that is more than `limit` bytes.
fn read_at_most(reader: impl Read, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let length = reader.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= limit).then_some(bytes))
}
