//! Declarations that were not written with this command line in mind.

use std::path::{Path, PathBuf};

use capsmith::declaration::reserved::{FLAGS, VERBS, flag_name};
use serde_json::{Map, Value, json};

use crate::user::User;

const SHELLS: [&str; 5] = ["bash", "elvish", "fish", "powershell", "zsh"];

impl User {
    /// A user whose command is a bundle with these tools and input schemas.
    pub fn with_tools<N: AsRef<str>>(tools: impl IntoIterator<Item = (N, Value)>) -> Self {
        let tool = |(name, schema): (N, Value)| {
            let description = schema["description"].as_str().unwrap_or("A tool.");
            json!({
                "id": format!("other.{}", name.as_ref()), "name": name.as_ref(),
                "description": description, "default_permission": "ask", "input_schema": schema,
            })
        };
        let tools: Vec<_> = tools.into_iter().map(tool).collect();
        let declaration = json!({"id": "other", "name": "Other", "version": "1", "description": "", "tools": tools});
        let mut user = Self::new();
        user.write("declaration.json", declaration.to_string());
        user.env.push(("DECLARATION", "declaration.json".into()));
        user
    }
}

fn texts<'a>(names: impl IntoIterator<Item = &'a &'a str>) -> Value {
    let properties = names.into_iter().map(|name| (name.to_string(), json!({"type": "string"})));
    json!({ "properties": Map::from_iter(properties) })
}

#[test]
fn a_tool_named_like_a_verb_gets_a_prefix() {
    let others = ["a_b", "a.b", "a-b", "__", "x__y"];
    let user = User::with_tools(VERBS.iter().chain(&others).map(|name| (name, json!({}))));
    for verb in VERBS {
        assert_eq!(user.run(&[&format!("tool-{verb}")]).result()["tool"], *verb);
    }
    for name in ["a_b", "a.b", "a-b", "x__y"] {
        assert_eq!(user.run(&[name]).result()["tool"], name);
    }
    assert_eq!(user.run(&["tools"]).result()["id"], "other");
    for shell in SHELLS {
        assert!(user.run(&["completions", shell]).printed().contains("tool-login"));
    }
}

#[test]
fn every_property_gets_a_flag_of_its_own() {
    let odd =
        ["dry_run", "Mode", "version", "v", "h", "", "-x", "a b", "a=b", "é", "text", "text_file"];
    let user = User::with_tools([("odd", texts(FLAGS.iter().chain(&odd)))]);
    let help = user.run(&["odd", "-h"]).printed();
    let flags = help.lines().filter_map(|line| line.trim().strip_suffix(" <TEXT>"));
    let args: Vec<_> = flags.flat_map(|flag| [flag, flag]).collect();
    let params = user.run(&[&["odd"], &args[..]].concat()).result()["params"].take();
    assert_eq!(params.as_object().unwrap().len(), FLAGS.len() + odd.len(), "{help}");
    for (property, flag) in
        [("json", "--param-json"), ("text_file", "--text-file"), ("version", "--version")]
    {
        assert_eq!(params[property], flag);
    }
}

#[test]
fn odd_schemas_make_working_commands() {
    let schemas = [
        json!(true),
        json!({"$ref": "#"}),
        json!({"properties": {"a": {"$ref": "#/properties/a"}, "b": false, "c": {"$ref": "#/no"}}}),
        json!({"properties": {"a": {"enum": []}, "b": {"enum": ["", "a b", "x", "x", null, {}]}}}),
        json!({"properties": {"a": {"type": "null"}, "b": {"type": "array", "items": [{}]}}}),
        json!({"properties": [], "required": "a"}),
    ];
    let user = User::with_tools((0..).map(|index| format!("t{index}")).zip(schemas.clone()));
    for index in 0..schemas.len() {
        assert_eq!(user.run(&[&format!("t{index}")]).result()["params"], json!({}));
    }
    for shell in SHELLS {
        user.run(&["completions", shell]).printed();
    }
    let either = json!({"oneOf": [texts(&["a"]), {"properties": {"b": {"type": "integer"}}}]});
    let ran = User::with_tools([("t", either)]).run(&["t", "--a", "1", "--b", "1"]);
    assert_eq!(ran.result()["params"], json!({"a": "1", "b": 1}));
}

#[test]
fn a_bundles_words_stay_words_in_help_and_completions() {
    let words = "\u{1b}[2J $(echo a) `echo b` ‘c’";
    let property = json!({"description": words, "default": words, "enum": [words]});
    let user =
        User::with_tools([("t", json!({"description": words, "properties": {words: property}}))]);
    for args in [&["--help"][..], &["t", "--help"]] {
        let help = user.run(args).printed();
        assert!(help.contains(r"\u{1b}[2J") && !help.contains('\u{1b}'), "{help}");
    }
    for shell in SHELLS {
        let script = user.run(&["completions", shell]).printed();
        for part in ["\u{1b}", "(echo", "`echo", "‘"] {
            assert!(!script.contains(part), "{script}");
        }
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn real_schemas_get_a_typed_flag_for_each_property() {
    let Some(corpus) = std::env::var_os("CAPSMITH_CORPUS").map(PathBuf::from) else {
        return eprintln!("skipped: CAPSMITH_CORPUS is not set");
    };
    let mut files = files_under(&corpus.join("ironclaw"));
    files.retain(|path| path.to_string_lossy().contains(".input."));
    files.extend(files_under(&corpus.join("mcp-schemas")));
    files.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    assert!(files.len() > 200);
    for path in files {
        let schema: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let (mut args, mut expected) = (vec!["t".to_owned()], Map::new());
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let (text, value) = match property["type"].as_str().or(property["type"][0].as_str()) {
                Some("string") => ("-1", json!("-1")),
                Some("integer" | "number") => ("-1", json!(-1)),
                Some("boolean") => ("false", json!(false)),
                Some("array") => ("[]", json!([])),
                Some("object") => ("{}", json!({})),
                _ => continue,
            };
            args.extend([format!("--{}", flag_name(name)), text.to_owned()]);
            expected.insert(name.clone(), value);
        }
        let args: Vec<_> = args.iter().map(String::as_str).collect();
        let result = User::with_tools([("t", schema)]).run(&args).result();
        assert_eq!(result["params"], Value::Object(expected), "{}", path.display());
    }
}
