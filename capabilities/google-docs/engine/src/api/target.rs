//! Which document, and which of its tabs, a call means.

use capsmith::Failure;

use super::Place;
use crate::model::{Document, Segment, Tab};

pub struct Target {
    pub document_id: String,
    pub tab_id: Option<String>,
}

impl Target {
    pub(super) fn new(document: &str, tab_id: Option<String>) -> Result<Self, Failure> {
        let document = document.trim();
        let is_url = document.starts_with("http") && document.contains("://")
            || document.starts_with("docs.google.com/");
        let found = if is_url { from_url(document) } else { Some((document, None)) };
        let Some((id, linked_tab)) = found.filter(|(id, _)| !matches!(*id, "" | "." | "..")) else {
            let message = "document_id must be a document's id, or its address: \
                           https://docs.google.com/document/d/ID/edit";
            return Err(Failure::input("invalid_document_id", message));
        };
        let tab_id = tab_id.filter(|id| !id.is_empty()).or(linked_tab.map(str::to_owned));
        Ok(Self { document_id: id.to_owned(), tab_id })
    }

    /// A segment of the named tab, or of the first, for a write that needs no read.
    pub fn place(&self, segment_id: Option<&str>) -> Place {
        Place::new(self.tab_id.as_deref().unwrap_or(""), segment_id.unwrap_or(""))
    }

    pub(super) fn scope<'d>(&self, document: &'d Document<'d>) -> Result<Scope<'d>, Failure> {
        let tabs = &document.tabs[..];
        let Some(id) = &self.tab_id else { return Ok(Scope { document, tabs }) };
        match tabs.iter().find(|tab| *tab.id == **id) {
            Some(tab) => Ok(Scope { document, tabs: std::slice::from_ref(tab) }),
            None => {
                let message = format!("No tab has that id. The tabs are {}.", list(tabs));
                Err(Failure::input("unknown_tab", message))
            }
        }
    }
}

/// The document and the tab that a Docs or Drive address names.
fn from_url(url: &str) -> Option<(&str, Option<&str>)> {
    let address = url.split('#').next()?;
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let parameter = |name| query.split('&').find_map(|pair| pair.strip_prefix(name));
    let mut parts = path.split('/');
    if !matches!(parts.next()?, "docs.google.com" | "drive.google.com") {
        return None;
    }
    let id = match parts.find(|part| matches!(*part, "document" | "file" | "open"))? {
        "open" => parameter("id=")?,
        _ => parts.skip_while(|part| *part != "d").nth(1)?,
    };
    // A published copy, at /d/e/..., has an id that the API does not know.
    (id != "e").then(|| (id, parameter("tab=").filter(|tab| !tab.is_empty())))
}

/// A document that was read, and the tabs that the call covers: the one it named, or all.
#[derive(Clone, Copy)]
pub struct Scope<'d> {
    pub document: &'d Document<'d>,
    /// Never empty.
    pub tabs: &'d [Tab<'d>],
}

impl<'d> Scope<'d> {
    /// The one tab covered, for a call that must not guess.
    pub fn only_tab(self) -> Result<&'d Tab<'d>, Failure> {
        match self.tabs {
            [tab] => Ok(tab),
            tabs => {
                let message = format!("Say which tab with tab_id: {}.", list(tabs));
                Err(Failure::input("tab_required", message))
            }
        }
    }

    /// The tabs that the call leaves out.
    pub fn other_tabs(self) -> impl Iterator<Item = &'d Tab<'d>> {
        let partial = self.tabs.len() < self.document.tabs.len();
        self.document.tabs.iter().filter(move |tab| partial && tab.id != self.tabs[0].id)
    }

    /// Every segment covered, in reading order.
    pub fn segments(self) -> Vec<(&'d Tab<'d>, &'d Segment<'d>)> {
        self.tabs.iter().flat_map(|tab| tab.segments().map(move |part| (tab, part))).collect()
    }
}

fn list(tabs: &[Tab]) -> String {
    let names: Vec<_> =
        tabs.iter().map(|tab| format!("{} (\"{}\")", &*tab.id, &*tab.title)).collect();
    names.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_name_a_document_and_perhaps_a_tab() {
        for (text, tab) in [
            (" ID\n", None),
            ("https://docs.google.com/document/d/ID", None),
            ("https://docs.google.com/document/d/ID/edit?tab=t.x#heading=h.1", Some("t.x")),
            ("https://docs.google.com/document/u/1/d/ID/edit?usp=sharing&tab=t.0", Some("t.0")),
            ("https://docs.google.com/a/example.com/document/d/ID/view", None),
            ("docs.google.com/document/d/ID?tab=", None),
            ("https://drive.google.com/open?id=ID&usp=drive_fs", None),
            ("https://drive.google.com/file/d/ID/view", None),
        ] {
            let target = Target::new(text, None).unwrap();
            assert_eq!((&*target.document_id, target.tab_id.as_deref()), ("ID", tab), "{text}");
        }
    }

    #[test]
    fn other_addresses_are_refused() {
        for text in [
            "",
            "..",
            "https://example.com/document/d/ID/edit",
            "https://docs.google.com/spreadsheets/d/ID/edit",
            "https://docs.google.com/document/d/e/2PACX/pub",
            "https://docs.google.com/document/d/../edit",
        ] {
            let failure = Target::new(text, None).err().expect(text);
            assert_eq!(failure.code(), "invalid_document_id");
        }
    }
}
