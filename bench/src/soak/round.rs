//! A thousand calls on fresh documents. Each write holds a mark of its own, which is then counted.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use capsmith::Failure;
use capsmith_mcp::client::Client;
use fastrand::Rng;
use google_docs_emulator::{Call, Fault, Service};
use serde_json::{Value, json};

pub const ROUND_CALLS: usize = 1000;
/// Calls under way at once. They share the documents, so some of their writes collide.
const WINDOW: usize = 25;
const DOCUMENTS: usize = 20;
/// Occurs once in each document.
const ANCHOR: &str = "Anchor";

#[derive(Default)]
pub struct Tally {
    pub calls: usize,
    pub bad: usize,
    pub faults: usize,
    pub written: usize,
    /// Writes that failed for certain.
    pub refused: usize,
    /// Writes that failed, saying that they may have landed.
    pub unsure: usize,
    pub unsure_landed: usize,
}

enum Expect {
    /// A result whose text holds the anchor.
    Read,
    Write {
        mark: String,
    },
    Failure {
        code: &'static str,
    },
}

struct Planned {
    tool: &'static str,
    params: Value,
    document: usize,
    expect: Expect,
}

pub struct Round<'a> {
    google: &'a Service,
    rng: &'a mut Rng,
    tally: &'a mut Tally,
    documents: Vec<String>,
    /// A document, a mark, and how often the replies say that it is there.
    marks: Vec<(usize, String, RangeInclusive<usize>)>,
}

impl<'a> Round<'a> {
    pub fn new(google: &'a Service, rng: &'a mut Rng, tally: &'a mut Tally) -> Result<Self> {
        let documents = Vec::from_iter((0..DOCUMENTS).map(|_| google.create("Soak")));
        for id in &documents {
            google.batch_update(id, json!([append(ANCHOR)]))?;
        }
        Ok(Self { google, rng, tally, documents, marks: Vec::new() })
    }

    pub fn play(mut self, client: &mut Client) -> Result<()> {
        for _ in 0..ROUND_CALLS / WINDOW {
            // One at most, so that a read's retries always outlast the faults.
            self.google.clear_faults();
            let fault = self.rng.bool().then(|| self.fault());
            self.tally.faults += usize::from(fault.is_some());
            fault.into_iter().for_each(|fault| self.google.inject(fault));

            let window = Vec::from_iter((0..WINDOW).map(|_| self.plan()));
            let calls = Vec::from_iter(window.iter().map(|call| (call.tool, &call.params)));
            let outcomes = client.call_together(&calls)?;
            window.into_iter().zip(outcomes).try_for_each(|(call, it)| self.judge(call, it))?;
        }
        self.count_marks()
    }

    /// The first three make the host wait a quarter of a second or more, so they are rare.
    fn fault(&mut self) -> Fault {
        let code = [500, 502, 503][self.rng.usize(..3)];
        match self.rng.u8(..45) {
            0 => Fault::Status { on: Call::Any, code: 429 },
            1 => Fault::Status { on: Call::Read, code },
            2 => Fault::DropBefore { on: Call::Read },
            3..17 => Fault::RetryAfter { on: Call::Any, seconds: 0 },
            17..24 => Fault::Status { on: Call::Write, code },
            24..31 => Fault::StatusAfterWrite { code },
            31..38 => Fault::DropBefore { on: Call::Write },
            _ => Fault::DropAfterWrite,
        }
    }

    fn plan(&mut self) -> Planned {
        self.tally.calls += 1;
        let mark = format!("mark{}z", self.tally.calls);
        let write = Expect::Write { mark: mark.clone() };
        let bad = |code| Expect::Failure { code };
        let edit = |find| json!({"edits": [{"find": find, "replace": format!("{find} {mark}")}]});
        let (tool, mut params, expect) = match self.rng.u8(..50) {
            0 => ("no_such_tool", json!({}), bad("unknown_tool")),
            1 => ("insert_text", json!({"text": [&mark]}), bad("invalid_parameters")),
            2 => ("insert_text", json!({"text": mark, "index": 9_999_999}), bad("api_status_400")),
            3 => ("read_content", json!({"tab_id": "t.missing"}), bad("unknown_tab")),
            4 => ("apply_text_edits", edit("not there"), bad("anchor_not_found")),
            5..15 => ("read_content", json!({}), Expect::Read),
            15..20 => ("read_markdown", json!({}), Expect::Read),
            20..25 => ("inspect_document", json!({}), Expect::Read),
            25..30 => ("find_text", json!({"find": ANCHOR}), Expect::Read),
            30..35 => ("insert_text", json!({"text": format!(" {mark}")}), write),
            35..40 => ("batch_update", json!({"requests": [append(&format!(" {mark}"))]}), write),
            40..45 => ("apply_text_edits", edit(ANCHOR), write),
            _ => ("write_markdown", json!({"markdown": format!("- **{mark}**")}), write),
        };
        let document = self.rng.usize(..DOCUMENTS);
        params["document_id"] = self.documents[document].as_str().into();
        Planned { tool, params, document, expect }
    }

    fn judge(&mut self, call: Planned, outcome: Result<Value, Failure>) -> Result<()> {
        let is_unsure = |failure: &Failure| failure.message().contains("may have landed");
        let (mark, times) = match (call.expect, outcome) {
            (Expect::Read, Ok(result)) if result.to_string().contains(ANCHOR) => return Ok(()),
            // A fault can strike a bad write before Google has judged it.
            (Expect::Failure { code }, Err(it)) if it.code() == code || is_unsure(&it) => {
                self.tally.bad += 1;
                return Ok(());
            }
            (Expect::Write { mark }, Ok(_)) => (mark, 1..=1),
            (Expect::Write { mark }, Err(it)) if is_unsure(&it) => (mark, 0..=1),
            (Expect::Write { mark }, Err(it)) if it.code() == "edit_conflict" => (mark, 0..=0),
            (_, outcome) => bail!("{} {} gave {outcome:?}", call.tool, call.params),
        };
        self.marks.push((call.document, mark, times));
        Ok(())
    }

    fn count_marks(self) -> Result<()> {
        let texts = Vec::from_iter(self.documents.iter().map(|id| self.google.text(id)));
        let mut unexplained = texts.concat().matches("mark").count();
        for (document, mark, times) in self.marks {
            let found = texts[document].matches(&mark).count();
            ensure!(times.contains(&found), "{mark} was written {found} times, not {times:?}");
            unexplained -= found;
            match times.into_inner() {
                (1, _) => self.tally.written += 1,
                (_, 0) => self.tally.refused += 1,
                _ => {
                    self.tally.unsure += 1;
                    self.tally.unsure_landed += found;
                }
            }
        }
        ensure!(unexplained == 0, "{unexplained} marks came from bad calls, or went astray");
        Ok(())
    }
}

fn append(text: &str) -> Value {
    json!({"insertText": {"endOfSegmentLocation": {}, "text": text}})
}
