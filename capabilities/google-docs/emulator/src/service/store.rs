//! The documents, and who may do what with them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{ApiError, Result};
use crate::model::{Document, Ids};
use crate::{edit, schema};

/// What the caller may do with a document.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Editor,
    /// Reads with no revision id and no suggestions, and may not write.
    Viewer,
    NotShared,
    /// A `.docx` file in Drive, which the API refuses.
    OfficeFile,
}

pub struct Stored {
    pub document: Document,
    pub access: Access,
}

pub struct Store {
    documents: BTreeMap<String, Stored>,
    ids: Ids,
}

impl Default for Store {
    fn default() -> Self {
        Self { documents: BTreeMap::new(), ids: Ids::seeded(()) }
    }
}

impl Store {
    pub fn get(&mut self, id: &str) -> Result<&mut Stored> {
        self.documents.get_mut(id).ok_or_else(|| ApiError::standard(404))
    }

    /// [`Self::get`] for a caller of the API.
    pub fn open(&mut self, id: &str) -> Result<&mut Stored> {
        let stored = self.get(id)?;
        match stored.access {
            Access::Editor | Access::Viewer => Ok(stored),
            Access::NotShared => Err(ApiError::standard(403)),
            Access::OfficeFile => Err(ApiError::new(
                400,
                "FAILED_PRECONDITION",
                "This operation is not supported for this document. \
                 The document must not be an Office file.",
            )),
        }
    }

    pub fn create(&mut self, title: &str) -> &Document {
        let id = self.free_id("");
        self.add(Document::blank(id, if title.is_empty() { "Untitled document" } else { title }))
    }

    pub fn load(&mut self, saved: Value) -> Result<String> {
        let id = self.free_id(saved["documentId"].as_str().unwrap_or_default());
        Ok(self.add(Document::load(id, saved)?).id.clone())
    }

    /// An edit by someone other than the caller, whom access rules do not bind.
    pub fn edit(&mut self, id: &str, requests: Value) -> Result<Value> {
        let mut body = json!({});
        body["requests"] = requests;
        let body = schema::check("BatchUpdateDocumentRequest", &body)?;
        edit::batch_update(&mut self.get(id)?.document, &body)
    }

    fn free_id(&mut self, preferred: &str) -> String {
        let mut id = preferred.to_owned();
        while id.is_empty() || self.documents.contains_key(&id) {
            id = self.ids.document();
        }
        id
    }

    fn add(&mut self, document: Document) -> &Document {
        let entry = self.documents.entry(document.id.clone());
        &entry.or_insert(Stored { document, access: Access::Editor }).document
    }
}
