//! The Docs API: reads, writes, and the loop that locks a write to the read it came from.

mod format;
mod mask;
mod refusal;
mod reply;
mod request;
mod target;

use std::cell::Cell;

use capsmith::http::{self, Response};
use capsmith::{Failure, Http};
use serde::Serialize;
use serde_json::Value;

pub use format::{Border, Color, Font, ParagraphFormat, Points, Shading, TextFormat};
pub use mask::Detail;
pub use reply::Receipt;
use reply::Reply;
pub use request::{
    CellLocation, Location, Place, Range, Request, cell_text_index, storable, table_length,
};
pub use target::{Scope, Target};

const DOCUMENTS: &str = "https://docs.googleapis.com/v1/documents";

/// How many times an edit is planned before other people's edits are left to win.
const ATTEMPTS: usize = 3;

/// One document, as one call reaches it.
pub struct Client<'call> {
    http: Http<'call>,
    pub target: Target,
    required_revision: Option<String>,
    mask_refused: Cell<bool>,
}

/// The result of [`Client::edit`].
pub struct Edited<T> {
    /// The revision after the write, or that of the read if there was nothing to write.
    pub revision_id: String,
    pub outcome: T,
}

impl<'call> Client<'call> {
    /// `document` is an id or a pasted URL. A `tab_id` outranks the URL's.
    pub fn new(http: Http<'call>, document: &str, tab_id: Option<String>) -> Result<Self, Failure> {
        let target = Target::new(document, tab_id)?;
        Ok(Self { http, target, required_revision: None, mask_refused: Cell::new(false) })
    }

    /// Makes every write fail, and never be redone, unless the document is at this revision.
    pub fn requiring(self, revision_id: Option<String>) -> Self {
        Self { required_revision: revision_id, ..self }
    }

    pub fn create(http: Http, title: &str) -> Result<Receipt, Failure> {
        let request = http::Request::post(DOCUMENTS).json(&Body::Create { title })?;
        Reply::new(http.send(request)?)?.receipt()
    }

    /// Reads the document. The reply is freed as soon as `look` returns.
    pub fn read<T>(
        &self,
        detail: Detail,
        look: impl FnOnce(Scope) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (mut look, mut seen) = (Some(look), None);
        self.visit(detail, &mut |scope| {
            seen = look.take().map(|look| look(scope)).transpose()?;
            Ok(())
        })?;
        Ok(seen.expect("a read that succeeds has been looked at"))
    }

    /// The part of [`Self::read`] that is compiled once, not once for each tool.
    fn visit(
        &self,
        detail: Detail,
        look: &mut dyn FnMut(Scope) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let reply = self.fetch(detail)?;
        let _spare = reply.spare_room();
        look(self.target.scope(&reply.document()?)?)
    }

    fn fetch(&self, detail: Detail) -> Result<Reply, Failure> {
        let mut request = http::Request::get(DOCUMENTS).segment(&self.target.document_id)?;
        request.url.push_str("?includeTabsContent=true&prettyPrint=false");
        if !self.mask_refused.get() {
            let mut masked = request.clone();
            masked.url.extend(["&fields=", &detail.mask()]);
            let response = self.http.send(masked)?;
            // Google has more than once begun to refuse masks that used to work.
            if !matches!(response.status, 400 | 413 | 414) {
                return Reply::new(response);
            }
            self.mask_refused.set(true);
        }
        Reply::new(self.http.send(request)?)
    }

    /// Sends one batch that no read went into, and returns the new revision.
    pub fn write(&self, requests: Vec<Request>) -> Result<String, Failure> {
        Ok(self.write_any(Batch::Typed(requests))?.revision_id)
    }

    /// Like [`Self::write`], for any requests.
    pub fn write_any(&self, requests: Batch) -> Result<Receipt, Failure> {
        Reply::new(self.send(requests, self.required_revision.as_deref())?)?.receipt()
    }

    /// Reads, plans, and sends the plan as one write locked to that read. If someone else's edit
    /// comes between, it starts again, so `plan` may run more than once. An empty plan sends nothing.
    pub fn edit<T>(
        &self,
        detail: Detail,
        mut plan: impl FnMut(Scope) -> Result<(Vec<Request>, T), Failure>,
    ) -> Result<Edited<T>, Failure> {
        let mut outcome = None;
        let revision_id = self.write_planned(detail, &mut |scope| {
            outcome = None;
            let (requests, planned) = plan(scope)?;
            outcome = Some(planned);
            Ok(requests)
        })?;
        Ok(Edited { revision_id, outcome: outcome.expect("a write comes from a plan") })
    }

    fn write_planned(
        &self,
        detail: Detail,
        plan: &mut dyn FnMut(Scope) -> Result<Vec<Request>, Failure>,
    ) -> Result<String, Failure> {
        for _ in 0..ATTEMPTS {
            let (requests, revision) = self.read(detail, |scope| {
                let revision = &*scope.document.revision_id;
                match &self.required_revision {
                    Some(_) if revision.is_empty() => Err(refusal::read_only()),
                    Some(required) if required != revision => Err(refusal::stale()),
                    _ => Ok((plan(scope)?, revision.to_owned())),
                }
            })?;
            if requests.is_empty() {
                return Ok(revision);
            }
            if revision.is_empty() {
                return Err(refusal::read_only());
            }
            let response = self.send(Batch::Typed(requests), Some(&revision))?;
            if !refusal::is_conflict(&response) {
                return Ok(Reply::new(response)?.receipt()?.revision_id);
            }
            if self.required_revision.is_some() {
                return Err(refusal::stale());
            }
        }
        Err(refusal::contended())
    }

    fn send(&self, requests: Batch, revision: Option<&str>) -> Result<Response, Failure> {
        let mut request = http::Request::post(DOCUMENTS).segment(&self.target.document_id)?;
        request.url.push_str(":batchUpdate");
        let write_control = revision.map(|id| WriteControl { required_revision_id: id });
        let request = request.json(&Body::Update { requests, write_control })?;
        self.http.send(request)
    }
}

/// The requests of one write.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Batch {
    Typed(Vec<Request>),
    Raw(Vec<Value>),
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Body<'a> {
    Create {
        title: &'a str,
    },
    Update {
        requests: Batch,
        #[serde(skip_serializing_if = "Option::is_none")]
        write_control: Option<WriteControl<'a>>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WriteControl<'a> {
    required_revision_id: &'a str,
}
