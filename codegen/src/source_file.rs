//! A text file of a declaration, the same however it was saved.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use miette::NamedSource;

use crate::problems::Place;

/// Gives the bytes at a `/`-separated relative path: on disk, in a zip or in a git revision.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> io::Result<Vec<u8>>;

#[derive(Debug, Clone)]
pub(crate) struct SourceFile(Arc<NamedSource<String>>);

impl SourceFile {
    pub fn read(path: &str, read: ReadFile) -> io::Result<Self> {
        let text = String::from_utf8(read(path)?)
            .map_err(|_| io::Error::new(io::ErrorKind::InvalidData, "it is not saved as UTF-8"))?;
        Ok(Self::new(path, &text))
    }

    pub fn new(path: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Self(Arc::new(NamedSource::new(path, text)))
    }

    pub fn path(&self) -> &str {
        self.0.name()
    }

    pub fn text(&self) -> &str {
        self.0.inner()
    }

    /// The first line of `span`, which is enough to underline.
    pub fn place(&self, span: Range<usize>) -> Place {
        let text = self.text();
        let (start, end) =
            (text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
        let length = text[start..end].find('\n').unwrap_or(end - start);
        Place { file: self.0.clone(), span: start..start + length }
    }

    pub fn start(&self) -> Place {
        self.place(0..self.text().len())
    }
}
