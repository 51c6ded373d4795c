//! Documents in the emulator to measure on.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use google_docs_emulator::{Request, Synthetic};
use serde_json::{Value, json};

use crate::stage::{Stage, TOKEN};

/// Paragraphs in 1.02 million characters, the most that Google allows.
pub const LONGEST: usize = 3400;

pub struct Document<'a> {
    pub stage: &'a Stage,
    pub id: String,
    /// Paragraph `n` of these opens with `[Pn]`. A capture has none.
    pub paragraphs: usize,
}

impl<'a> Document<'a> {
    pub fn prose(stage: &'a Stage, paragraphs: usize) -> Self {
        Self { stage, id: stage.google.load(Synthetic::prose(paragraphs).generate()), paragraphs }
    }

    /// The longest prose, with each run of text cut into three.
    pub fn with_triple_markup(stage: &'a Stage) -> Self {
        let mut saved = Synthetic::prose(LONGEST).generate();
        let blocks = saved["tabs"][0]["documentTab"]["body"]["content"].as_array_mut();
        let blocks = blocks.expect("a body").iter_mut();
        for runs in blocks.filter_map(|block| block.pointer_mut("/paragraph/elements")) {
            *runs = runs.as_array().expect("a list").iter().flat_map(thirds).collect();
        }
        Self { stage, id: stage.google.load(saved), paragraphs: LONGEST }
    }

    /// Google's own replies from the corpus, by name, if there is one.
    pub fn captures(stage: &'a Stage) -> Result<Option<Vec<(String, Self)>>> {
        let Some(corpus) = env::var_os("CAPSMITH_CORPUS") else { return Ok(None) };
        let mut captures = Vec::new();
        for entry in fs_err::read_dir(PathBuf::from(corpus).join("google-docs/captures"))? {
            let entry = entry?;
            let name = entry.file_name().display().to_string();
            let Some(name) = name.strip_suffix(".json") else { continue };
            let saved: Value = serde_json::from_slice(&fs_err::read(entry.path())?)?;
            if saved.get("documentId").is_some() {
                let id = stage.google.try_load(saved)?;
                captures.push((name.to_owned(), Self { stage, id, paragraphs: 0 }));
            }
        }
        captures.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Some(captures))
    }

    /// The size of the reply to IronClaw's request: the first tab, indented, with no mask or gzip.
    pub fn plain_bytes(&self) -> f64 {
        let request = Request::new("GET", format!("/v1/documents/{}", self.id)).bearer(TOKEN);
        let reply = self.stage.google.handle(&request).filter(|reply| reply.status == 200);
        reply.expect("a loaded document").body.len() as f64
    }

    pub fn text(&self) -> String {
        self.stage.google.text(&self.id)
    }

    pub fn last_anchor(&self) -> String {
        format!("[P{}]", self.paragraphs - 1)
    }

    /// Up to a hundred, spread evenly.
    pub fn anchors(&self) -> impl Iterator<Item = String> {
        (0..self.paragraphs).step_by(self.paragraphs.div_ceil(100)).map(|n| format!("[P{n}]"))
    }
}

fn thirds(element: &Value) -> [Value; 3] {
    let (text, style) = (&element["textRun"]["content"], &element["textRun"]["textStyle"]);
    let text = text.as_str().expect("prose has only text");
    [0, 1, 2].map(|part| {
        let content = &text[part * text.len() / 3..(part + 1) * text.len() / 3];
        let mut style = style.clone();
        if part == 1 {
            style["strikethrough"] = true.into();
        }
        json!({"textRun": {"content": content, "textStyle": style}})
    })
}
