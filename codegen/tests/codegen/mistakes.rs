//! Each mistake in a declaration is reported once, on its line, with what would work.

use std::fs;

use capsmith_codegen::{generate, read_package};
use serde_json::json;

use crate::tree::{INPUT, MANIFEST, Tree};

fn problems(tree: &Tree) -> String {
    let read = tree.read("notes").and_then(|source| generate(&source).map(|_| source.warnings));
    read.unwrap_or_else(|errors| errors).to_string()
}

#[test]
fn a_right_package_has_no_problem() {
    assert_eq!(problems(&Tree::notes()), "");
}

/// `text to replace => replacement`, and on the next line how the only report starts.
const MANIFEST_MISTAKES: &str = r#"
name = "Notes" => name = “Notes”
2: error: string values must be quoted, expected literal string (is the character U+201C
name = "Notes" => name = " "
2: error: `name` is not valid (write some text)
version = "1.0.0" => version = 1
3: error: `version` is not valid (it is not of type "string")
description = "Add => descripton = "Add
24: error: unknown key `descripton` (did you mean `description`?)
default_permission = "ask" => # none
22: error: `default_permission` is missing (add `default_permission`, one of ["allow","ask","deny"])
"external_write" => "external-write"
25: error: `effects` cannot be "external-write" (did you mean `external_write`?)
"external_write" => "network"
25: error: `effects` repeats an item
"network", "use_secret" => "use_secret"
25: error: a tool with credentials needs the effect `network`
["use_secret", "network"] => ["network"]
31: error: `network` needs a host to reach
["use_secret", "network"] => []\nnetwork_targets = [{ host_pattern = "a.example" }]
31: error: a tool with `network_targets` needs the effect `network`
"allow" => "allow"\nnetwork_targets = [{ host_pattern = "https://a.example" }]
33: error: `host_pattern` is not valid (use a host name
"allow" => "allow"\nnetwork_targets = [{ host_pattern = "a.example", prot = 1 }]
33: error: unknown key `prot` (did you mean `port`?)
"allow" => "allow"\norigin_gate_matrix = { loop_ran = "ungated" }
33: error: unknown key `loop_ran` (did you mean `loop_run`?)
"allow" => "allow"\norigin_gate_matrix = {}
33: warning: IronClaw will deny every call of this tool
["use_secret", "network"] => ["financial"]
32: warning: the effect `financial` needs an approval on every call
"allow" => "allow"\nprompt_doc_ref = "../list.md"
33: error: `prompt_doc_ref` is not valid (use a relative path
"allow" => "allow"\nprompt_doc_ref = "prompts/all.md"
33: error: capabilities/notes/prompts/all.md is missing
"notes.list" => "note.list"
29: error: a tool's id must start with `notes.` (write `notes.list`)
"notes.list" => "notes.add"
29: error: the id `notes.add` is used twice
"notes.list" => "notes.find"
28: error: schemas/notes/find.input.v1.json is missing
"List notes." => "List\u0007"
30: error: the description has a control character
host = "api.acme.example" => host = "*.acme.example"
19: error: `host` is not valid (use one host name
scheme = "https" => scheme = "http"
19: error: `scheme` cannot be "http"
prefix = => prefx =
20: error: unknown key `prefx` (did you mean `prefix`?)
scopes = ["write"] => scopes = ["admin"]
17: error: sign-in never asks for this scope
"https://acme.example/token" => "http://acme.example/token"
10: error: `token_endpoint` is not valid (use an https URL
"/access_token" => "access_token"
12: error: `access_token` is not valid (use a JSON pointer
display_name = "Acme" => display_name = "Acme"\nextra_authorize_params = { state = "x" }
9: error: sign-in sets `state` itself
"allow" => "allow"\n[auth.other]\nmethod = "api_key"\ndisplay_name = "O"\nfields = [{ handle = "k", label = "K" }]
33: error: no credential uses `auth.other`
"allow" => "allow"\n[metadata.capsmith]\nadditive = ["lisst"]
34: error: there is no tool `lisst` (did you mean `list`?)
"allow" => "allow"\n[metadata.capsmith.upload]\nid = "github"
34: error: IronClaw refuses an upload with the id `github`
"allow" => "allow"\n[metadata.capsmith.upload]\nvendor = "google"
34: warning: IronClaw never gives an upload a `google` account
"#;

#[test]
fn a_manifest_mistake_is_reported_once_on_its_line() {
    let lines: Vec<_> = MANIFEST_MISTAKES.trim().lines().collect();
    let wrong = lines.chunks(2).filter_map(|case| {
        let (from, to) = case[0].split_once(" => ").unwrap();
        let found = problems(&Tree::notes().edited(from, &to.replace("\\n", "\n")));
        let right = found.starts_with(&format!("{MANIFEST}:{}", case[1])) && !found.contains('\n');
        (!right).then(|| format!("{}\n{found}", case[0]))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_schema_mistake_is_reported_on_its_line() {
    for (second_line, expected) in [
        (r#""type": "object",}"#, "error: this is not JSON: trailing comma"),
        (r#""type": "array"}"#, "error: a tool's input is an object"),
        (r#""properties": {"a": {"type": "int"}}}"#, "error: `type` is not valid here"),
        (r#""$schema": "https://example.com/mine"}"#, "error: unknown JSON Schema draft"),
        (r#""$ref": "https://example.com/a.json"}"#, "error: cannot follow the reference"),
        (r#""$ref": "gone.json"}"#, "error: cannot read schemas/notes/gone.json"),
        (r##""$ref": "#/$defs/gone"}"##, "error: the schema has nothing at `#/$defs/gone`"),
        (r#""requried": []}"#, "warning: `requried` is no keyword, so nothing enforces it"),
        (r#""required": ["a"], "additionalProperties": false}"#, "error: `a` is required but not"),
        (r#""properties": {"a b": {"minimum": 1, "default": 0}}}"#, "warning: this default breaks"),
        (r#""properties": {"dry_run": {}}}"#, "warning: the flag --dry-run belongs to the command"),
    ] {
        let found = problems(&Tree::notes().with(INPUT, format!("{{\n{second_line}")));
        assert!(found.starts_with(&format!("{INPUT}:2: {expected}")), "{second_line}\n{found}");
    }
}

#[test]
fn a_schema_past_ironclaws_limits_is_refused() {
    let deep = (0..32).fold(json!({}), |inner, _| json!({ "not": inner }));
    assert!(problems(&Tree::notes().with(INPUT, deep.to_string())).contains("over 32 levels"));
    let long = json!({ "description": "x".repeat(66_000) });
    assert!(problems(&Tree::notes().with(INPUT, long.to_string())).contains("over 65536 bytes"));
}

#[test]
fn names_that_collide_are_refused() {
    for (first, second, expected) in [
        ("a_b", "a.b", "are one name in Rust, MCP and the shell"),
        ("get", "get_input", "`GetInput` collides with a type of `get`"),
        ("get", "result", "`Result` collides with a built-in type"),
        ("get", "login", "`login` is a verb"),
        ("get", "3d", "a Rust function cannot be called `3d`"),
    ] {
        let tree =
            [("add", first), ("list", second)].iter().fold(Tree::notes(), |tree, (old, new)| {
                tree.edited(&format!("notes.{old}"), &format!("notes.{new}"))
                    .with(&format!("schemas/notes/{new}.input.v1.json"), "{}")
            });
        assert!(problems(&tree).contains(expected), "{}", problems(&tree));
    }
}

#[test]
fn one_run_reports_the_manifest_and_its_files() {
    let tree = Tree::notes().edited("\"ask\"", "\"asks\"").edited("[\"write\"]", "[\"all\"]");
    assert_eq!(problems(&tree.with(INPUT, "[]")).lines().count(), 3);
}

#[test]
fn no_value_of_the_wrong_type_panics() {
    let lines: Vec<_> = crate::tree::SHORT_FORM.lines().filter(|l| l.contains(" = ")).collect();
    for line in lines {
        let key = line.split(' ').next().unwrap();
        for value in ["1.5", "[1]", "{ a = 1 }", "1979-05-27"] {
            let found = problems(&Tree::notes().edited(line, &format!("{key} = {value}")));
            assert!(found.contains("error"), "{key} = {value}");
        }
    }
}

#[test]
fn files_saved_on_windows_generate_the_same() {
    let mut saved = Tree::notes();
    for contents in saved.0.values_mut() {
        *contents =
            format!("\u{feff}{}", str::from_utf8(contents).unwrap()).replace('\n', "\r\n").into();
    }
    assert_eq!(generate(&saved.source()).unwrap(), generate(&Tree::notes().source()).unwrap());
    assert_eq!(saved.source().upload().files, Tree::notes().source().upload().files);
    assert!(problems(&Tree::notes().with(INPUT, b"\xff\xfe{\0}\0")).contains("not saved as UTF-8"));
}

#[test]
fn a_misnamed_file_is_pointed_out() {
    let root = tempfile::Builder::new().prefix("a café ").tempdir().unwrap();
    for (path, contents) in Tree::notes().with("schemas/notes/list.ouput.v1.json", "{}").0 {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    let warnings = read_package(root.path(), "notes").unwrap().warnings.to_string();
    assert!(warnings.contains("nothing uses schemas/notes/list.ouput.v1.json"), "{warnings}");
    assert!(warnings.contains("list.output.v1.json"), "{warnings}");
}
