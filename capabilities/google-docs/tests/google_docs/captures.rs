//! Real replies from Google, and IronClaw's own schemas, from the corpus.

use google_docs_emulator::Fault;
use serde_json::{Value, json};

use crate::support::*;

pub fn captures() -> Vec<(String, Value)> {
    let Some(folder) = corpus("google-docs/captures") else { return Vec::new() };
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let replies: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
        .map(|path| (path.display().to_string(), read_json(&path)))
        .filter(|(_, reply)| reply.get("documentId").is_some())
        .collect();
    assert!(!replies.is_empty());
    replies
}

#[test]
fn no_text_is_lost_with_a_mask_or_without() {
    let docs = Fixture::new();
    for (name, reply) in captures() {
        let id = docs.google.load(reply.clone());
        let read = || {
            (docs.content(&id), docs.call("inspect_document", &id, json!({"max_bytes": 500_000})))
        };
        let (content, inspected) = read();
        for run in all(&reply, "textRun") {
            assert!(content.contains(run["content"].as_str().unwrap().trim()), "{name}: {run}");
        }
        assert!(!content.contains("[unknown element]"), "{name}");

        let elements = inspected["elements"].as_array().unwrap().iter();
        let cells = all(&inspected, "rows").into_iter().flat_map(|rows| rows.as_array().unwrap());
        for part in elements.chain(cells.flat_map(|row| row.as_array().unwrap())) {
            let Some(text) = part["text"].as_str() else { continue };
            let start =
                part.get("text_start_index").unwrap_or(&part["start_index"]).as_u64().unwrap();
            assert_eq!(part["end_index"], start + text.encode_utf16().count() as u64, "{name}");
        }

        docs.google.inject(Fault::RefuseMasks);
        assert_eq!(read(), (content, inspected), "{name}");
        docs.google.clear_faults();
    }
}

/// A document less its indexes and revision, which any edit moves.
fn unnumbered(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(unnumbered).collect(),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| !matches!(key.as_str(), "startIndex" | "endIndex" | "revisionId"))
            .map(|(key, field)| (key.clone(), unnumbered(field)))
            .collect(),
        _ => value.clone(),
    }
}

#[test]
fn an_edit_and_its_reverse_leave_everything_as_it_was() {
    let docs = Fixture::new();
    for (name, reply) in captures() {
        let id = docs.google.load(reply);
        docs.call("insert_text", &id, json!({"text": "some captures have no text"}));
        let before = docs.google.document(&id);
        // No suggestion in a capture has an `r`, so none stands in the way.
        for (find, replace) in [("r", "🚀§"), ("🚀§", "r")] {
            let edits = json!([{"find": find, "replace": replace, "replace_all": true}]);
            let result = docs.try_call("apply_text_edits", &id, json!({"edits": edits}));
            assert_eq!(result.expect(&name)["verified"], true, "{name}");
        }
        assert!(unnumbered(&docs.google.document(&id)) == unnumbered(&before), "{name}");
    }
}

/// Whether `ours` takes each value that `theirs` does, judged by types, fields and upper bounds.
fn accepts_as_much(ours: &Value, theirs: &Value, root: &Value) {
    let shared = ours["$ref"].as_str().and_then(|path| root.pointer(path.split_once('#')?.1));
    let ours = shared.unwrap_or(ours);
    assert_eq!(ours["type"], theirs["type"], "{theirs}");
    for bound in ["maxLength", "maxItems"] {
        assert!(ours[bound].is_null() || ours[bound] == theirs[bound], "{theirs}");
    }
    for name in ours["required"].as_array().into_iter().flatten() {
        assert!(theirs["required"].as_array().unwrap().contains(name), "{name}");
    }
    for (name, field) in theirs["properties"].as_object().into_iter().flatten() {
        accepts_as_much(&ours["properties"][name], field, root);
    }
    if let Some(items) = theirs.get("items") {
        accepts_as_much(&ours["items"], items, root);
    }
}

#[test]
fn ironclaws_inputs_are_accepted() {
    let Some(folder) = corpus("ironclaw/google-docs/schemas/google-docs") else { return };
    let ours = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../schemas/google-docs");
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let inputs: Vec<_> = names.filter(|name| name.to_string_lossy().contains(".input.")).collect();
    assert_eq!(inputs.len(), 15);
    for name in inputs {
        let common = read_json(ours.join("common.json"));
        accepts_as_much(&read_json(ours.join(&name)), &read_json(folder.join(name)), &common);
    }
}
