//! What a bundle holds, and that reading it back gives the same package.

use capsmith_codegen::{Bundle, Layout, read_bundle};
use serde_json::{Value, json};

use crate::tree::{INPUT, MANIFEST, Tree};

fn manifest(layout: &Layout) -> Value {
    toml::from_slice(&layout.files["manifest.toml"]).unwrap()
}

fn read_back(layout: Layout) -> Bundle {
    let tree = Tree(layout.files);
    read_bundle(&|path| tree.file(path)).unwrap_or_else(|problems| panic!("{problems}"))
}

#[test]
fn the_short_form_is_written_out() {
    let source = Tree::notes().source();
    let full = manifest(&source.upload());
    assert_eq!(full["schema_version"], "reborn.extension_manifest.v3");
    assert_eq!(full["runtime"], json!({ "kind": "wasm", "module": "wasm/notes.wasm" }));
    assert_eq!(full.get("credentials"), None);
    let [add, list] = [&full["tools"][0], &full["tools"][1]];
    assert_eq!(add["origin_gate_matrix"]["loop_run"], "gated_unless_granted");
    assert_eq!(add["prompt_doc_ref"], "prompts/notes/add.md");
    assert_eq!(add["credentials"][0]["scopes"], json!(["write"]));
    assert_eq!(list["credentials"][0]["scopes"], json!(["read"]));
    assert_eq!(list["credentials"][0].get("read_only_scopes"), None);
    assert_eq!(read_back(source.upload()).declaration, source.declaration);
}

#[test]
fn an_upload_takes_its_own_names_and_a_replacement_keeps_the_packages() {
    let settings = r#"
        [metadata.capsmith]
        bundled_module = "wasm/theirs.wasm"
        bundled_files = ["schemas/notes/raw.json"]
        [metadata.capsmith.upload]
        id = "jot"
        vendor = "jot"
        auth = { method = "api_key", display_name = "J", fields = [{ handle = "acme_token", label = "T" }] }
    "#;
    let tree = Tree::notes().edited("name = ", "trust = 'first_party_requested'\nname = ");
    let source = tree.edited("", settings).with("schemas/notes/raw.json", "{}").source();

    assert_eq!(manifest(&source.upload())["trust"], "third_party");
    let upload = read_back(source.upload()).declaration;
    assert_eq!(upload.tools[0].id, "jot.add");
    assert_eq!(upload.tools[0].credentials[0].vendor.as_deref(), Some("jot"));
    assert!(upload.tools[0].credentials[0].scopes.is_empty());

    let bundled = source.bundled().unwrap();
    assert_eq!(manifest(&bundled)["trust"], "first_party_requested");
    assert!(bundled.files.contains_key("schemas/notes/raw.json"));
    let bundled = read_back(bundled);
    assert_eq!(
        (bundled.module.as_str(), bundled.declaration),
        ("wasm/theirs.wasm", source.declaration)
    );
}

#[test]
fn a_v2_manifest_stays_v2() {
    let v2 = r#"
        schema_version = "reborn.extension_manifest.v2"
        id = "notes"
        name = "Notes"
        version = "1"
        description = "Keeps notes."
        [[capability_provider.tools.capabilities]]
        id = "notes.add"
        description = "Add a note."
        effects = ["network", "use_secret"]
        default_permission = "ask"
        [[capability_provider.tools.capabilities.runtime_credentials]]
        handle = "key"
        audience = { scheme = "https", host_pattern = "*.acme.example" }
        target = { type = "query_param", name = "key" }
    "#;
    let source = Tree::notes().with(MANIFEST, v2).source();
    let full = manifest(&source.upload());
    assert_eq!(full["schema_version"], "reborn.extension_manifest.v2");
    assert_eq!(full["host_api"][0]["section"], "capability_provider.tools");
    let credential = &read_back(source.upload()).declaration.tools[0].credentials[0];
    assert_eq!(
        (credential.vendor.as_deref(), &*credential.audience.host),
        (None, "*.acme.example")
    );
}

#[test]
fn a_standard_operation_needs_no_schema_or_description() {
    let tool = "[[tools]]\nid = 'notes.whoami'\ndescription = ''\nstandard_op = 'whoami'\n\
                default_permission = 'allow'";
    let mut layout = Tree::notes().source().upload();
    layout.files.get_mut("manifest.toml").unwrap().extend(tool.bytes());
    assert_eq!(read_back(layout).declaration.tools[2].input_schema, json!({ "type": "object" }));
}

#[test]
fn references_to_neighbouring_files_are_inlined() {
    let common = json!({ "$defs": {
        "tab": { "properties": { "id": { "$ref": "#/$defs/id" }, "child": { "$ref": "#/$defs/tab" } } },
        "id": { "type": "string" },
        "unused": {},
    }});
    let input = json!({
        "properties": { "tab": { "$ref": "common.json#/$defs/tab" }, "n": { "$ref": "#/$defs/id" } },
        "$defs": { "id": { "type": "integer" } },
    });
    let tree = Tree::notes().with(INPUT, input.to_string());
    let source = tree.with("schemas/notes/common.json", common.to_string()).source();
    assert_eq!(
        read_back(source.upload()).declaration.tools[0].input_schema,
        json!({
            "properties": { "tab": { "$ref": "#/$defs/tab" }, "n": { "$ref": "#/$defs/id" } },
            "$defs": {
                "id": { "type": "integer" },
                "id_": { "type": "string" },
                "tab": { "properties": { "id": { "$ref": "#/$defs/id_" }, "child": { "$ref": "#/$defs/tab" } } },
            },
        })
    );
}
