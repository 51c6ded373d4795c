//! The API's three methods over HTTP: routing, the bearer check, query parameters and faults.

use std::time::Instant;

use serde_json::Value;

use super::{Access, Call, Fault, Request, Response, State};
use crate::error::{ApiError, Result, require};
use crate::model::{Shape, View, object, string, utf16_len};
use crate::schema::Mask;
use crate::{edit, schema};

#[derive(Clone, Copy)]
enum Method<'a> {
    Create,
    Get(&'a str),
    BatchUpdate(&'a str),
}

impl<'a> Method<'a> {
    fn of(request: &'a Request) -> Option<Self> {
        let rest = request.path().strip_prefix("/v1/documents")?;
        match (request.method.as_str(), rest.strip_prefix('/')) {
            ("POST", None) if rest.is_empty() => Some(Self::Create),
            ("POST", Some(id)) => id.strip_suffix(":batchUpdate").map(Self::BatchUpdate),
            ("GET", Some(id)) => Some(Self::Get(id)),
            _ => None,
        }
    }

    fn call(self) -> Call {
        if matches!(self, Self::Get(_)) { Call::Read } else { Call::Write }
    }

    fn reply_type(self) -> &'static str {
        if matches!(self, Self::BatchUpdate(_)) {
            "BatchUpdateDocumentResponse"
        } else {
            "Document"
        }
    }
}

#[derive(Default)]
struct Query {
    compact: bool,
    tabs: bool,
    view: Option<View>,
    mask: Option<Mask>,
}

impl Query {
    fn parse(method: Method, text: &str) -> Result<Self> {
        let (mut query, reading) = (Self::default(), method.call() == Call::Read);
        for (name, value) in form_urlencoded::parse(text.as_bytes()) {
            let invalid = || ApiError::invalid(format!("Invalid value at '{name}', \"{value}\""));
            let flag = || value.parse::<bool>().map_err(|_| invalid());
            match (&*name, &*value) {
                ("prettyPrint", _) => query.compact = !flag()?,
                ("fields", "") | ("alt", "json") | ("$.xgafv", "2") | ("key" | "quotaUser", _) => {}
                ("fields", mask) => query.mask = Some(Mask::parse(method.reply_type(), mask)?),
                ("includeTabsContent", _) if reading => query.tabs = flag()?,
                ("suggestionsViewMode", "DEFAULT_FOR_CURRENT_ACCESS") if reading => {}
                ("suggestionsViewMode", view) if reading => {
                    query.view = Some(View::named(view).ok_or_else(invalid)?);
                }
                (
                    "commentsViewMode" | "alt" | "$.xgafv" | "callback" | "access_token"
                    | "oauth_token",
                    _,
                ) => {
                    return Err(ApiError::unmodelled(format_args!("the parameter {name}")));
                }
                _ => {
                    return Err(ApiError::invalid(format!(
                        "Invalid JSON payload received. Unknown name \"{name}\": Cannot bind query \
                         parameter. Field '{name}' could not be found in request message."
                    )));
                }
            }
        }
        Ok(query)
    }

    fn shape(&self) -> Result<Shape> {
        let names = || self.mask.iter().flat_map(Mask::names);
        if !self.tabs && !names().any(|name| name == "tabs") {
            return Ok(Shape::Flat);
        }
        require(
            !names().any(schema::is_tab_content),
            "Field mask may not contain legacy text-level Document resource fields while \
             requesting tabs content",
        )?;
        Ok(Shape::Tabs)
    }
}

impl State {
    pub(super) fn serve(&mut self, request: &Request) -> Option<Response> {
        let body = request.json();
        let mut response = match self.admit(request) {
            Ok(method) => self.meet_faults(method, request, &body),
            Err(error) => Some(refusal(error)),
        };
        if request.wants_gzip() {
            response = response.map(Response::gzipped);
        }
        let body = body.ok().filter(|_| !request.body.is_empty());
        self.log.record(request, body.unwrap_or_default(), response.as_ref());
        response
    }

    fn admit<'a>(&self, request: &'a Request) -> Result<Method<'a>> {
        let method = Method::of(request).ok_or_else(|| ApiError::standard(404))?;
        let credentials = request.header_value("authorization").split_once(' ');
        let token = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        match token.map_or("", |(_, token)| token.trim()) {
            "" => Err(ApiError::new(
                401,
                "UNAUTHENTICATED",
                "Request is missing required authentication credential. Expected OAuth 2 access \
                 token, login cookie or other valid authentication credential.",
            )),
            token if self.token.as_ref().is_some_and(|expected| expected != token) => {
                Err(ApiError::standard(401))
            }
            _ if self.faults.service_disabled => Err(ApiError::service_disabled()),
            _ => Ok(method),
        }
    }

    fn meet_faults(
        &mut self,
        method: Method,
        request: &Request,
        body: &Result<Value>,
    ) -> Option<Response> {
        let call = method.call();
        let status = |code| match (code, call) {
            (429, Call::Read) => refusal(ApiError::quota("read")),
            (429, _) => refusal(ApiError::quota("write")),
            _ => refusal(ApiError::standard(code)),
        };
        let fault = self.faults.next(call, matches!(method, Method::BatchUpdate(_)));
        match (&fault, method) {
            (Some(Fault::Status { code, .. }), _) => return Some(status(*code)),
            (Some(Fault::RetryAfter { seconds, .. }), _) => {
                return Some(status(429).with_header("retry-after", &seconds.to_string()));
            }
            (Some(Fault::DropBefore { .. }), _) => return None,
            (Some(Fault::ConcurrentEdit { requests }), Method::BatchUpdate(id)) => {
                if let Err(error) = self.store.edit(id, requests.clone()) {
                    let message = format!("The injected concurrent edit failed: {}", error.message);
                    return Some(refusal(ApiError::invalid(message)));
                }
            }
            _ => {}
        }
        if call == Call::Write && !self.faults.admit_write(Instant::now()) {
            return Some(status(429));
        }
        let response = match Query::parse(method, request.query()) {
            Ok(query) => Response::new(self.answer(method, &query, body), !query.compact),
            Err(error) => refusal(error),
        };
        match fault {
            Some(Fault::StatusAfterWrite { code }) => Some(status(code)),
            Some(Fault::DropAfterWrite) => None,
            _ => Some(response),
        }
    }

    fn answer(&mut self, method: Method, query: &Query, body: &Result<Value>) -> Result<Value> {
        let checked = |message| schema::check(message, body.as_ref().map_err(Clone::clone)?);
        let mut reply = match method {
            Method::Get(id) => self.get(id, query)?,
            Method::Create => self.create(&checked("Document")?)?,
            Method::BatchUpdate(id) => {
                self.batch_update(id, &checked("BatchUpdateDocumentRequest")?)?
            }
        };
        self.log.totals.writes_applied += u64::from(method.call() == Call::Write);
        if let Some(mask) = &query.mask {
            mask.apply(&mut reply);
        }
        Ok(reply)
    }

    fn get(&mut self, id: &str, query: &Query) -> Result<Value> {
        require(
            query.mask.is_none() || !self.faults.refuse_masks,
            "Field mask cannot retrieve comment-specific fields when include_comments is false.",
        )?;
        let (shape, stored) = (query.shape()?, self.store.open(id)?);
        if stored.access == Access::Editor {
            return stored.document.render(shape, query.view.unwrap_or(stored.document.view));
        }
        if query.view.is_some_and(|view| view != View::Rejected) {
            return Err(ApiError::standard(403));
        }
        let mut reply = object(stored.document.render(shape, View::Rejected)?);
        reply.remove("revisionId");
        Ok(reply.into())
    }

    fn create(&mut self, body: &Value) -> Result<Value> {
        let title = string(&body["title"]);
        require(utf16_len(title) <= 10_000, "The title must be at most 10000 characters long.")?;
        let document = self.store.create(title);
        let mut reply = document.render(Shape::Flat, View::Inline)?;
        reply["tabs"] = document.render(Shape::Tabs, View::Inline)?["tabs"].take();
        Ok(reply)
    }

    fn batch_update(&mut self, id: &str, body: &Value) -> Result<Value> {
        let stored = self.store.open(id)?;
        if stored.access != Access::Editor {
            return Err(ApiError::standard(403));
        }
        edit::batch_update(&mut stored.document, body)
    }
}

fn refusal(error: ApiError) -> Response {
    Response::new(Err(error), true)
}
