//! A call to each Docs tool that can be repeated on one document, and what it must return.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::document::Document;
use crate::interface::Interface;
use crate::measure::Cost;

pub struct Workload {
    /// The tool's name, and perhaps a remark after a comma.
    pub name: &'static str,
    pub writes: bool,
    params: fn(&Document) -> Result<Value>,
    is_right: fn(&Document, &Value) -> bool,
}

impl Workload {
    pub fn tool(&self) -> &'static str {
        self.name.split(',').next().unwrap_or_default()
    }

    /// Makes the call with `call`, then checks its result, and that Google saw one write or none.
    pub fn run<T>(
        &self,
        document: &Document,
        call: impl FnOnce(&str, &Value) -> Result<(Value, T)>,
    ) -> Result<T> {
        let mut params = (self.params)(document)?;
        if self.tool() != "create_document" {
            params["document_id"] = document.id.as_str().into();
        }
        document.stage.google.clear_requests();
        let (result, measured) = call(self.tool(), &params).context(self.name)?;
        let writes = document.stage.google.totals().writes_applied;
        ensure!(writes == u64::from(self.writes), "{} wrote {writes} times", self.name);
        let is_right = (self.is_right)(document, &result);
        ensure!(is_right, "{} gave a wrong result: {:.500}", self.name, result.to_string());
        Ok(measured)
    }

    pub fn time(&self, document: &Document, interface: &mut dyn Interface) -> Result<Cost> {
        self.run(document, |tool, params| interface.timed(|it| it.call(tool, params)))
    }

    const fn read(
        name: &'static str,
        params: fn(&Document) -> Result<Value>,
        is_right: fn(&Document, &Value) -> bool,
    ) -> Self {
        Self { name, writes: false, params, is_right }
    }

    const fn write(name: &'static str, params: fn(&Document) -> Result<Value>) -> Self {
        let is_right = |_: &Document, it: &Value| it["document_id"].is_string();
        Self { name, writes: true, params, is_right }
    }

    const fn checked(self, is_right: fn(&Document, &Value) -> bool) -> Self {
        Self { is_right, ..self }
    }
}

pub const READ_CONTENT: Workload = Workload::read("read_content", nothing, |document, it| {
    reaches_the_end(document, &it["content"])
});

pub const READ_MARKDOWN: Workload = Workload::read("read_markdown, a page", nothing, |_, it| {
    it["markdown"].is_string() && it["base"].is_string()
});

pub const INSERT_TEXT: Workload = Workload::write("insert_text", |_| Ok(json!({"text": "Hello"})));

pub const MANY_EDITS: Workload = Workload::write("apply_text_edits, up to 100", |document| {
    let edit = |anchor| json!({"find": anchor, "replace": format!("{anchor} so")});
    Ok(json!({"edits": Value::from_iter(document.anchors().map(edit))}))
})
.checked(|document, it| {
    it["verified"] == true && it["occurrences_changed"] == document.anchors().count()
});

pub const ONE_WORD: Workload =
    Workload::write("write_markdown, replacing a word", one_word_changed)
        .checked(|_, it| it["changed"] == 1 && it["added"] == 0 && it["removed"] == 0);

/// Reads come first, so that they see the document as it was made.
pub const ALL: [Workload; 19] = [
    READ_CONTENT,
    READ_MARKDOWN,
    Workload::read("get_document", nothing, |document, it| {
        it["body_length"].as_u64() > Some(document.text().len() as u64)
    }),
    Workload::read("inspect_document, a page", nothing, |_, it| {
        it["elements"][1]["kind"] == "paragraph"
    }),
    Workload::read("find_text", |it| Ok(json!({"find": it.last_anchor()})), |_, it| it["total"] == 1),
    Workload::read(
        "verify_document, up to 100 texts",
        |it| Ok(json!({"expected_text": Value::from_iter(it.anchors())})),
        |_, it| it["verified"] == true,
    ),
    MANY_EDITS,
    ONE_WORD,
    Workload::write("replace_text", |_| Ok(json!({"find": "harbour", "replace": "harbours"})))
        .checked(|document, it| {
            it["occurrences_changed"] == document.text().matches("harbours").count()
        }),
    INSERT_TEXT,
    Workload::write("delete_content", |_| Ok(json!({"start_index": 20, "end_index": 21}))),
    Workload::write("format_text", |_| Ok(json!({"start_index": 9, "end_index": 12, "bold": true}))),
    Workload::write("format_paragraph", |_| {
        Ok(json!({"start_index": 9, "end_index": 12, "alignment": "CENTER"}))
    }),
    Workload::write("create_list", |_| Ok(json!({"start_index": 9, "end_index": 12}))),
    Workload::write("write_markdown, appending", |_| {
        Ok(json!({"markdown": "## Next\n\nSome **bold** text.\n\n- one\n- two\n\n|a|b|\n|-|-|\n|1|2|"}))
    })
    .checked(|_, it| it["added"] == 5),
    Workload::write("insert_table", |_| Ok(json!({"index": 30, "rows": 3, "columns": 3}))),
    Workload::write("create_table_with_data", |_| {
        Ok(json!({"index": 25, "table_data": vec![["cell"; 5]; 20], "bold_header": true}))
    })
    .checked(|_, it| it["verified"] == true),
    Workload::write("batch_update", |_| {
        Ok(json!({"requests": [{"insertText": {"endOfSegmentLocation": {}, "text": "Hello"}}]}))
    }),
    Workload::write("create_document", |_| Ok(json!({"title": "Notes"}))),
];

fn nothing(_: &Document) -> Result<Value> {
    Ok(json!({}))
}

fn reaches_the_end(document: &Document, content: &Value) -> bool {
    let text = document.text();
    let last_word = text.split_whitespace().next_back().unwrap_or_default();
    content.as_str().is_some_and(|it| it.len() >= text.trim().len() && it.contains(last_word))
}

/// The whole document as Markdown, with one more word in its middle paragraph.
fn one_word_changed(document: &Document) -> Result<Value> {
    let mut library = document.stage.host(google_docs::package());
    let params = json!({"document_id": document.id, "max_bytes": 10_000_000});
    let read = Interface::call(&mut library, "read_markdown", &params)?;
    let anchor = format!("P{}\\]", document.paragraphs / 2);
    let markdown = read["markdown"].as_str().unwrap_or_default();
    let markdown = markdown.replacen(&anchor, &format!("{anchor} new"), 1);
    Ok(json!({"mode": "replace", "base": read["base"], "markdown": markdown}))
}
