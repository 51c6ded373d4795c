use capsmith::declaration::{Effect, Injection};
use toml::Table;

use super::Scratch;

const MANIFEST: &str = "capabilities/notes/manifest.toml";
const LIBRARY: &str = "capabilities/notes/src/lib.rs";

#[test]
fn each_kind_of_tool_is_declared_without_a_warning() {
    let scratch = Scratch::with("notes.greet");
    scratch.run("new notes.open --host https://Open.example.com:8443/").unwrap();
    scratch.run("new notes.keyed --host api.example.com --auth query:apikey").unwrap();
    scratch.run("generate --check").unwrap();

    let source = scratch.source("notes");
    assert!(source.warnings.is_empty(), "{}", source.warnings);
    let [greet, open, keyed] = source.declaration.tools.try_into().unwrap();
    assert!(!greet.has(Effect::Network) && !open.has(Effect::UseSecret));
    let target = &open.network_targets[0];
    assert_eq!((target.host_pattern.as_str(), target.port), ("open.example.com", Some(8443)));
    assert_eq!(keyed.credentials[0].injection, Injection::QueryParam { name: "apikey".into() });
}

#[test]
fn a_key_is_shared_with_its_own_host_only() {
    let scratch = Scratch::with("notes.one --host a.example.com --auth bearer");
    scratch.run("new notes.two --host a.example.com --auth bearer").unwrap();
    scratch.run("new notes.three --host b.example.com --auth bearer").unwrap();
    let tools = scratch.source("notes").declaration.tools;
    let handles: Vec<_> = tools.iter().map(|tool| &tool.credentials[0].handle).collect();
    assert_eq!(handles, ["notes_api_key", "notes_api_key", "notes_three_api_key"]);
}

#[test]
fn a_v2_manifest_stays_v2() {
    let scratch = Scratch::with("notes.add");
    let header = "\u{feff}schema_version = \"reborn.extension_manifest.v2\"\n#:schema";
    scratch.edit(MANIFEST, "#:schema", header);
    scratch.edit(MANIFEST, "[[tools]]", "[[capability_provider.tools.capabilities]]");
    scratch.edit(MANIFEST, "effects = []", "effects = [\"dispatch_capability\"]");
    scratch.run("new notes.one --host a.example.com --auth basic:me").unwrap();
    scratch.run("new notes.two --host a.example.com --auth basic:me").unwrap();
    let [_, one, two] = scratch.source("notes").declaration.tools.try_into().unwrap();
    assert_eq!(one.credentials[0].injection, Injection::Basic { username: "me".into() });
    assert_eq!(one.credentials, two.credentials);
}

#[test]
fn a_refusal_changes_nothing() {
    let scratch = Scratch::with("notes.add");
    fs_err::write(scratch.path("capabilities/notes/src/mine.rs"), "// by hand").unwrap();
    let before = scratch.files();
    for (arguments, reason) in [
        ("notes.add", "already exists"),
        ("notes.mine", "src/mine.rs is in the way"),
        ("notes.login", "nothing was written"),
        ("notes.add_input", "nothing was written"),
        ("notes.b --host a.example.com --auth header:a\"b", "nothing was written"),
        ("notes.b --host a.example.com/v1", "no path"),
        ("notes.b --auth bearer", "--host"),
        ("notes.b --toolkit 1.0.0", "already names its toolkit"),
        ("notes", "name both"),
        ("notes.../b", "a tool's name"),
        ("serde.b", "try `serde-tools`"),
        ("type.b", "try `type-tools`"),
    ] {
        let refusal = scratch.refusal(&format!("new {arguments}"));
        assert!(refusal.contains(reason), "{arguments}: {refusal}");
        assert_eq!(scratch.files(), before, "{arguments}");
    }
}

#[test]
fn another_project_is_left_alone() {
    let scratch = Scratch::empty();
    fs_err::write(scratch.path("Cargo.toml"), "[package]").unwrap();
    assert!(scratch.refusal("new notes.add").contains("a folder of its own"));
    assert_eq!(scratch.files().len(), 1);
}

#[test]
fn an_authors_files_keep_their_text_and_line_endings() {
    let scratch = Scratch::with("notes.add");
    scratch.edit(MANIFEST, "\"ask\"\n", "\"ask\" # no newline");
    scratch.edit(MANIFEST, "\n", "\r\n");
    let before = scratch.read(MANIFEST);
    scratch.run("new notes.list").unwrap();
    let after = scratch.read(MANIFEST);
    assert!(after.starts_with(&before) && !after.replace("\r\n", "").contains('\n'));
    assert_eq!(scratch.source("notes").declaration.tools.len(), 2);
}

#[test]
fn modules_stay_sorted_and_keep_their_attributes() {
    let scratch = Scratch::with("notes.list");
    scratch.edit(LIBRARY, "mod generated;", "#[rustfmt::skip]\nmod generated;");
    scratch.run("new notes.add").unwrap();
    scratch.run("new notes.move").unwrap();
    let modules = "\nmod add;\n#[rustfmt::skip]\nmod generated;\nmod list;\nmod move_tool;\n";
    assert!(scratch.read(LIBRARY).contains(modules), "{}", scratch.read(LIBRARY));
    assert!(scratch.read("capabilities/notes/src/move_tool.rs").contains("fn r#move("));
}

#[test]
fn a_reserved_id_is_uploaded_under_another() {
    assert_eq!(Scratch::with("github.star").source("github").upload().id, "my-github");
}

#[test]
fn a_new_workspace_builds_as_the_toolkit_does() {
    let ours = fs_err::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.toml"));
    let mut ours: Table = ours.unwrap().parse().unwrap();
    let theirs: Table = Scratch::with("notes.add").read("Cargo.toml").parse().unwrap();
    // The toolkit also tunes crates that only its own packages use.
    let tuned = ours["profile"]["guest"]["package"].as_table_mut().unwrap();
    tuned.retain(|name, _| name.starts_with("capsmith") || name == "jsonschema");
    assert_eq!(theirs["profile"], ours["profile"], "update xtask/templates/workspace.toml");
    for name in ["jsonschema", "serde", "serde_json"] {
        let [theirs, ours] = [&theirs, &ours].map(|root| &root["workspace"]["dependencies"][name]);
        assert_eq!(theirs, ours, "update xtask/templates/workspace.toml");
    }
}
