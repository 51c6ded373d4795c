//! A package is either refused in words, or generates, bundles and takes params as it declares.

use std::io;

use capsmith::declaration::Tool;
use capsmith::input::accept;
use capsmith::{Declaration, FailureKind};
use capsmith_codegen::{diff, generate, read_bundle, read_package_from};
use serde_json::Value;

/// The input is four texts: the manifest of the package `notes`, every tool's schema for both
/// input and output, a `common.json` that the schema may refer to, and params.
pub fn check(input: &[u8]) {
    let [manifest, schema, common, params] = crate::texts(input);
    let read = read_package_from("notes", &|path| match path {
        _ if path.ends_with("manifest.toml") => Ok(manifest.clone().into()),
        _ if path.ends_with("common.json") => Ok(common.clone().into()),
        _ if path.ends_with(".v1.json") => Ok(schema.clone().into()),
        _ if path.ends_with(".md") => Ok("A prompt.\n".into()),
        _ => Err(io::ErrorKind::NotFound.into()),
    });
    let source = match read {
        Ok(source) => source,
        Err(problems) => return assert_ne!(problems.to_string(), ""),
    };
    let declaration = &source.declaration;
    if let Err(problems) = generate(&source) {
        assert_ne!(problems.to_string(), "");
    }
    assert_eq!(
        Vec::from_iter(diff(declaration, declaration).into_iter().map(|it| it.text)),
        [""; 0]
    );

    let files = source.upload().files;
    let bundle =
        read_bundle(&|path| files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into()));
    let bundle = bundle.unwrap_or_else(|problems| panic!("the upload is refused: {problems}"));
    assert_eq!(tools(&bundle.declaration), tools(declaration));

    if let Some(tool) = declaration.tools.first() {
        take_params(&params, &tool.input_schema, declaration.lenient);
    }
}

/// The tools, without the names that an upload may change.
fn tools(declaration: &Declaration) -> Vec<Tool> {
    let tools = declaration.tools.iter().cloned();
    tools.map(|tool| Tool { id: String::new(), credentials: Vec::new(), ..tool }).collect()
}

fn take_params(params: &str, schema: &Value, lenient: bool) {
    let rules = jsonschema::validator_for(schema).unwrap();
    let valid = serde_json::from_str(params).ok();
    let valid = valid.filter(|params: &Value| params.is_object() && rules.is_valid(params));
    match accept(params, &rules, lenient) {
        Ok(accepted) => {
            assert!(accepted.is_object() && rules.is_valid(&accepted), "{accepted} is not valid");
            assert!(valid.is_none_or(|valid| valid == accepted), "changed to {accepted}");
        }
        Err(failure) => {
            assert_eq!((failure.kind(), valid), (FailureKind::Input, None), "{failure}");
            assert_ne!(failure.message(), "");
        }
    }
}
