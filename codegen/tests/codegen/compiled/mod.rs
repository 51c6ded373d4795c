//! Generated code, compiled and called.

mod awkward;
mod corpus;
mod probe;

use std::{env, fs};

use crate::tree::{MANIFEST, Tree};

#[test]
fn the_compile_error_cases_use_todays_generated_code() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../capability-macros/tests/notes");
    let tree = Tree::default()
        .with(MANIFEST, fs::read(format!("{folder}/manifest.toml")).unwrap())
        .with("schemas/notes/count.input.v1.json", r#"{"additionalProperties": false}"#);
    let (path, code) = (format!("{folder}/generated.rs"), probe::generated(&tree.source()));
    if env::var_os("TRYBUILD").is_some_and(|mode| mode == "overwrite") {
        fs::write(&path, &code).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap(), code, "TRYBUILD=overwrite renews it");
}
