//! Outside data, from the folder that `CAPSMITH_CORPUS` names: real manifests and schemas, and the
//! official JSON Schema test suite.

use std::path::{Path, PathBuf};
use std::{env, fs};

use capsmith::input::whole_floats_to_integers;
use capsmith_codegen::{Source, read_package_from};
use serde_json::{Value, json};

use super::probe;
use crate::tree::Tree;

fn corpus() -> Option<PathBuf> {
    let folder = env::var_os("CAPSMITH_CORPUS").map(PathBuf::from);
    folder.or_else(|| {
        eprintln!("skipped: CAPSMITH_CORPUS is not set");
        None
    })
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

fn json_files(folder: &Path) -> Vec<Value> {
    let files =
        entries(folder).into_iter().filter(|it| it.extension().is_some_and(|e| e == "json"));
    files.map(|path| serde_json::from_slice(&fs::read(path).unwrap()).unwrap()).collect()
}

fn ironclaw_package(folder: &Path) -> Source {
    let id = folder.file_name().unwrap().to_str().unwrap();
    let read = |path: &str| match path.trim_start_matches(&format!("capabilities/{id}/")) {
        prompt if prompt.starts_with("prompts/") => Ok(b"The corpus has no prompts.".to_vec()),
        path => fs::read(folder.join(path)),
    };
    read_package_from(id, &read).unwrap_or_else(|problems| panic!("{problems}"))
}

#[test]
fn every_real_manifest_and_schema_compiles() {
    let Some(corpus) = corpus() else { return };
    let folders = entries(&corpus.join("ironclaw")).into_iter().filter(|path| path.is_dir());
    let mut packages: Vec<_> = folders.map(|folder| ironclaw_package(&folder)).collect();
    assert_eq!(packages.len(), 8);
    // The second folder has schemas that its manifest does not name.
    let loose = ["mcp-schemas/github", "ironclaw/github/schemas/github"];
    let loose = loose.map(|folder| json_files(&corpus.join(folder))).concat();
    let as_input =
        |it: Value| if it["type"].is_array() { json!({ "properties": { "all": it } }) } else { it };
    let loose: Vec<_> = loose.into_iter().map(as_input).collect();
    packages.push(Tree::of_inputs("notes", &loose).source());

    let params = json!({ "document_id": "d", "expected_text": ["a"] });
    let calls = [("google-docs.verify_document".to_owned(), params.clone())];
    assert_eq!(probe::run("real-schemas", &packages, &calls), [params]);
}

/// `schema` as the property `value` of a tool's input.
fn wrapped(mut schema: Value, draft: &str) -> Value {
    fn rebase(value: &mut Value) {
        match value {
            // An `$id` starts a document of its own, and these two keywords hold data.
            Value::Object(it)
                if it.get("$id").and_then(Value::as_str).is_some_and(|id| !id.starts_with('#')) => {
            }
            Value::Object(it) => {
                for (key, inner) in
                    it.iter_mut().filter(|(key, _)| *key != "enum" && *key != "const")
                {
                    match inner.as_str().and_then(|reference| reference.strip_prefix('#')) {
                        Some(to) if key.ends_with("$ref") || key == "$dynamicRef" => {
                            if to.is_empty() || to.starts_with('/') {
                                *inner = format!("#/properties/value{to}").into();
                            }
                        }
                        _ => rebase(inner),
                    }
                }
            }
            Value::Array(items) => items.iter_mut().for_each(rebase),
            _ => {}
        }
    }
    rebase(&mut schema);
    let own = schema.as_object_mut().and_then(|keywords| keywords.remove("$schema"));
    json!({
        "$schema": own.unwrap_or(draft.into()),
        "type": "object",
        "required": ["value"],
        "properties": { "value": schema },
        "additionalProperties": false,
    })
}

/// Whether `got` holds all of `sent`. It may hold defaults too.
fn holds(got: &Value, sent: &Value) -> bool {
    match (got, sent) {
        (Value::Object(_), Value::Object(sent)) => {
            sent.iter().all(|(key, sent)| got.get(key).is_some_and(|got| holds(got, sent)))
        }
        _ => got == sent,
    }
}

#[test]
fn the_official_suite_is_followed_or_the_schema_refused() {
    let Some(corpus) = corpus() else { return };
    let drafts = [
        ("draft7", "http://json-schema.org/draft-07/schema#"),
        ("draft2020-12", "https://json-schema.org/draft/2020-12/schema"),
    ];
    let (mut schemas, mut calls, mut verdicts, mut counts) = (vec![], vec![], vec![], vec![]);
    for (folder, draft) in drafts {
        let (mut generated, mut refused, earlier_calls) = (0, 0, calls.len());
        let files = json_files(&corpus.join("json-schema-suite/tests").join(folder));
        for group in files.iter().flat_map(|groups| groups.as_array().unwrap()) {
            let schema = wrapped(group["schema"].clone(), draft);
            if let Err(problems) =
                Tree::of_inputs("notes", std::slice::from_ref(&schema)).read("notes")
            {
                eprintln!("{}: {problems}", group["description"]);
                refused += 1;
                continue;
            }
            for test in group["tests"].as_array().unwrap() {
                calls.push((format!("notes.t{}", schemas.len()), json!({ "value": test["data"] })));
                verdicts.push((test["valid"] == true, group["description"].clone()));
            }
            schemas.push(schema);
            generated += 1;
        }
        counts.push((generated, calls.len() - earlier_calls, refused));
    }

    let answers =
        probe::run("official-suite", &[Tree::of_inputs("notes", &schemas).source()], &calls);
    let mut wrong = Vec::new();
    for (((_, mut sent), mut got), (valid, group)) in calls.into_iter().zip(answers).zip(verdicts) {
        [&mut sent, &mut got].into_iter().for_each(whole_floats_to_integers);
        if !if valid { holds(&got, &sent) } else { got.is_null() } {
            wrong.push(format!("{group}: {sent} gave {got}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    // Schemas generated, their cases, and schemas refused; docs/schemas.md publishes these.
    assert_eq!(counts, [(230, 870, 27), (328, 1183, 55)]);
}
