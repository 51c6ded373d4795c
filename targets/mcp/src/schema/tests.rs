use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{WRAPPER, input, output};

fn field(schema: Value) -> Value {
    let root = json!({ "type": "object", "properties": { "x": schema } });
    input(&root)["properties"]["x"].clone()
}

/// Fails on any trap that a client is known to fall into.
fn assert_portable_input(schema: &Value) {
    let keywords = schema.as_object().unwrap_or_else(|| panic!("{schema} is no object"));
    for banned in ["$schema", "$ref", "$defs", "const", "oneOf", "allOf", "not", "if"] {
        assert!(!keywords.contains_key(banned), "{schema}");
    }
    let branches = schema["anyOf"].as_array().into_iter().flatten();
    assert!(schema["type"].is_string() != keywords.contains_key("anyOf"), "{schema}");
    assert!(branches.clone().all(|branch| branch["type"] != "null"), "{schema}");
    assert!(schema["type"] != "array" || keywords.contains_key("items"), "{schema}");
    let fields = schema["properties"].as_object().into_iter().flat_map(|fields| fields.values());
    branches.chain(fields).chain(schema.get("items")).for_each(assert_portable_input);
}

#[test]
fn each_trap_is_rewritten() {
    let nullable = json!({ "type": "string", "description": "May be null." });
    let scalars = json!({ "anyOf": [{ "type": "string" }, { "type": "integer" }] });
    for (original, portable) in [
        (json!({ "type": ["string", "null"], "default": null }), nullable.clone()),
        (json!({ "anyOf": [{ "type": "string" }, { "type": "null" }] }), nullable),
        (json!({ "type": ["string", "integer"] }), scalars.clone()),
        (json!({ "const": "a" }), json!({ "type": "string", "enum": ["a"] })),
        (
            json!({ "oneOf": [{ "const": 1 }, { "const": 2 }] }),
            json!({ "type": "integer", "enum": [1, 2] }),
        ),
        (
            json!({ "type": "integer", "format": "uint64", "minimum": 0 }),
            json!({ "type": "integer", "minimum": 0 }),
        ),
        (
            json!({ "allOf": [{ "type": "number", "minimum": 1 }, { "type": "integer" }] }),
            json!({ "type": "integer", "minimum": 1 }),
        ),
        (
            json!({ "prefixItems": [{ "type": "string" }], "items": { "type": "integer" } }),
            json!({ "type": "array", "items": scalars }),
        ),
        (json!(false), Value::Null),
    ] {
        assert_eq!(field(original), portable);
    }
    assert_portable_input(&field(json!(true)));
    assert_portable_input(&field(json!({ "type": "array" })));
}

#[test]
fn a_field_may_be_named_like_a_keyword() {
    let fields = json!({ "const": { "type": "string" }, "$ref": { "type": "string" } });
    let schema = json!({ "type": "object", "properties": fields, "default": { "$ref": "x" } });
    assert_eq!(Value::Object(input(&schema)), schema);
}

#[test]
fn a_union_at_the_root_becomes_one_object_and_a_sentence() {
    let variant = |action: &str, field: &str| {
        let fields = json!({ "action": { "const": action }, field: { "type": "string" } });
        json!({ "properties": fields, "required": ["action", field] })
    };
    let schema = json!({ "type": "object", "oneOf": [variant("get", "id"), variant("find", "q")] });
    let expected = json!({
        "type": "object",
        "description": "Give `action` = \"get\" and `id`; or `action` = \"find\" and `q`.",
        "properties": {
            "action": { "type": "string", "enum": ["get", "find"] },
            "id": { "type": "string" },
            "q": { "type": "string" },
        },
        "required": ["action"],
    });
    assert_eq!(Value::Object(input(&schema)), expected);
}

#[test]
fn references_are_inlined_and_recursion_is_cut() {
    let node = json!({ "type": "object", "properties": { "next": { "$ref": "#/$defs/Node" } } });
    let schema = json!({ "$ref": "#/$defs/Node", "$defs": { "Node": node } });
    let inner = json!({ "type": "object", "properties": { "next": { "type": "object" } } });
    assert_eq!(input(&schema)["properties"]["next"], inner);
}

#[test]
fn a_schema_that_would_explode_stays_small() {
    for combinator in ["properties", "allOf", "anyOf"] {
        let level = |n: usize| {
            let next = json!({ "$ref": format!("#/$defs/{}", n + 1) });
            let parts = match combinator {
                "properties" => (0..9).map(|i| (i.to_string(), next.clone())).collect(),
                _ => json!(vec![next; 9]),
            };
            (
                n.to_string(),
                json!({ "type": "object", "title": "x".repeat(5_000), combinator: parts }),
            )
        };
        let schema = json!({ "$ref": "#/$defs/0", "$defs": (0..40).map(level).collect::<Value>() });
        assert!(Value::Object(input(&schema)).to_string().len() < 8 << 20);
    }
}

#[test]
fn an_output_still_admits_null() {
    let schema = json!({ "type": "object", "properties": { "x": { "type": ["string", "null"] } } });
    let portable = output(&schema).schema.into();
    assert!(jsonschema::is_valid(&portable, &json!({ "x": null })));
    assert!(!jsonschema::is_valid(&portable, &json!({ "x": 1 })));
}

fn corpus(folder: &str) -> Vec<(PathBuf, Value)> {
    fn read(path: &Path) -> Vec<(PathBuf, Value)> {
        if path.is_dir() {
            return path
                .read_dir()
                .unwrap()
                .flat_map(|entry| read(&entry.unwrap().path()))
                .collect();
        }
        let json = serde_json::from_slice(&std::fs::read(path).unwrap());
        json.into_iter().map(|json| (path.to_owned(), json)).collect()
    }
    let Some(root) = std::env::var_os("CAPSMITH_CORPUS") else {
        eprintln!("skipped: CAPSMITH_CORPUS is not set");
        return Vec::new();
    };
    let files = read(&Path::new(&root).join(folder));
    assert!(!files.is_empty());
    files
}

#[test]
fn real_schemas_become_portable_and_keep_their_fields() {
    for (path, schema) in ["ironclaw", "mcp-schemas"].into_iter().flat_map(corpus) {
        let portable = Value::Object(input(&schema));
        assert_eq!(portable["type"], "object");
        assert_portable_input(&portable);
        assert!(jsonschema::draft202012::meta::is_valid(&portable), "{}", path.display());
        for name in schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys()) {
            assert!(portable["properties"].get(name).is_some(), "{name} in {}", path.display());
        }
    }
}

#[test]
fn an_output_schema_admits_whatever_the_official_suite_calls_valid() {
    for (path, groups) in corpus("json-schema-suite") {
        for group in groups.as_array().into_iter().flatten() {
            let text = group["schema"].to_string();
            // A declared schema is self-contained and has one base; draft 7 also ignores whatever
            // stands beside a `$ref`.
            let draft_7 = !path.to_string_lossy().contains("2020-12");
            if text.contains("\"$id\"") || draft_7 && text.contains("$ref") {
                continue;
            }
            assert_portable_input(&input(&group["schema"]).into());
            let portable = output(&group["schema"]);
            let rules = jsonschema::validator_for(&portable.schema.into()).unwrap();
            for test in group["tests"].as_array().unwrap().iter().filter(|t| t["valid"] == true) {
                let data = &test["data"];
                let result = if portable.wrapped { &json!({ WRAPPER: data }) } else { data };
                assert!(rules.is_valid(result), "{text} refuses {data}");
            }
        }
    }
}
