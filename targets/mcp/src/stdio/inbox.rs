//! Reads one message from each line, and words the error for a line that holds none.

use std::io;

use rmcp::model::{
    CallToolRequest, CallToolRequestMethod, CallToolRequestParams, ClientJsonRpcMessage,
    ClientRequest, ErrorData, JsonRpcVersion2_0, RequestId, RequestMetaObject,
};
use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use super::streams::Input;
use crate::capacity::MAX_MESSAGE;
use crate::server::RawArguments;

const BUFFER: usize = 64 << 10;

/// How much of each end of an oversized line is kept, to find its id in.
const END: usize = 1 << 10;

pub(super) enum Line {
    Message { message: Box<ClientJsonRpcMessage>, bytes: usize },
    Refused { error: ErrorData, id: Option<RequestId> },
    Blank,
}

pub(super) struct Inbox {
    input: BufReader<Input>,
    line: Vec<u8>,
}

impl Inbox {
    pub fn new(input: Input) -> Self {
        Self { input: BufReader::with_capacity(BUFFER, input), line: Vec::new() }
    }

    /// `None` at the end of input.
    pub async fn next(&mut self) -> io::Result<Option<Line>> {
        let mut oversized = false;
        loop {
            let room = MAX_MESSAGE + 1 - self.line.len();
            (&mut self.input).take(room as u64).read_until(b'\n', &mut self.line).await?;
            if self.line.len() <= MAX_MESSAGE || self.line.ends_with(b"\n") {
                break;
            }
            oversized = true;
            self.line.drain(END..self.line.len() - END);
        }
        if self.line.is_empty() {
            return Ok(None);
        }
        let text = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii();
        let line = if oversized {
            let message = format!("a message may have at most {} MiB", MAX_MESSAGE >> 20);
            refuse(text, ErrorData::invalid_request(message, None))
        } else {
            decode(text)
        };
        self.line.clear();
        self.line.shrink_to(BUFFER);
        Ok(Some(line))
    }
}

/// rmcp's own decoder buffers a message and tries each kind of request on it in turn, which costs
/// more than all the rest of a small call.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Call<'line> {
    #[serde(rename = "jsonrpc")]
    _version: JsonRpcVersion2_0,
    #[serde(rename = "method")]
    _method: CallToolRequestMethod,
    id: RequestId,
    #[serde(borrow)]
    params: Params<'line>,
}

#[derive(Deserialize)]
struct Params<'line> {
    name: String,
    #[serde(borrow)]
    arguments: &'line RawValue,
    _meta: Option<RequestMetaObject>,
}

/// `None` leaves the line to rmcp.
fn usual_call(text: &[u8]) -> Option<ClientJsonRpcMessage> {
    let Call { id, params, .. } = serde_json::from_str(str::from_utf8(text).ok()?).ok()?;
    let arguments = Some(params.arguments.get()).filter(|json| json.starts_with('{'))?;
    let mut request = CallToolRequest::new(CallToolRequestParams::new(params.name));
    request.extensions.insert(RawArguments(arguments.to_owned()));
    request.extensions.insert(params._meta.unwrap_or_default());
    Some(ClientJsonRpcMessage::request(ClientRequest::CallToolRequest(request), id))
}

fn decode(text: &[u8]) -> Line {
    if text.is_empty() {
        return Line::Blank;
    }
    match usual_call(text).map_or_else(|| serde_json::from_slice(text), Ok) {
        Ok(message) => Line::Message { message: Box::new(message), bytes: text.len() },
        Err(error) if error.classify() == Category::Data => {
            refuse(text, ErrorData::invalid_request("not a JSON-RPC 2.0 request", None))
        }
        Err(error) => refuse(text, ErrorData::parse_error(format!("not JSON: {error}"), None)),
    }
}

fn refuse(text: &[u8], error: ErrorData) -> Line {
    Line::Refused { error, id: id_of(text) }
}

/// The id of a request that cannot be read whole; without it the client would wait for ever. It
/// stands before the params or after them, so one end is mended into an object and read.
fn id_of(text: &[u8]) -> Option<RequestId> {
    #[derive(Deserialize)]
    struct Identified {
        id: RequestId,
    }
    let head = String::from_utf8_lossy(&text[..text.len().min(END)]);
    let tail = String::from_utf8_lossy(&text[text.len().saturating_sub(END)..]);
    let before = head.find(r#""params""#).map(|end| format!(r#"{}"params":0}}"#, &head[..end]));
    let after = tail.rfind(r#""id""#).map(|start| format!("{{{}", &tail[start..]));
    let mut ends = before.into_iter().chain(after);
    ends.find_map(|end| serde_json::from_str::<Identified>(&end).ok()).map(|found| found.id)
}
