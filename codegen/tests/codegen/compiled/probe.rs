//! Compiles generated code into a real program whose handlers return their input.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use capsmith_codegen::{Source, generate};
use serde_json::{Value, json};

pub fn generated(source: &Source) -> String {
    let files = generate(source).unwrap_or_else(|problems| panic!("{problems}"));
    files.into_iter().find(|(path, _)| path.ends_with("generated.rs")).unwrap().1
}

/// For each tool id and params: null if the validator refuses them, else what the handler got.
pub fn run(name: &str, packages: &[Source], calls: &[(String, Value)]) -> Vec<Value> {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (folder, workspace) =
        (scratch.join(name), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    fs::create_dir_all(folder.join("src")).unwrap();
    let write = |path: &str, text: &str| fs::write(folder.join(path), text).unwrap();

    let mut listing = String::new();
    for (at, source) in packages.iter().enumerate() {
        let code = generated(source);
        let markers = code.lines().filter_map(|l| l.strip_prefix("impl capsmith::Capability for "));
        let markers: String = markers.map(|rest| rest.trim_end_matches('{')).collect();
        writeln!(listing, "p{at} [{markers}]").unwrap();
        write(&format!("src/p{at}.rs"), &code);
    }
    write("src/lib.rs", &format!("{}\npackages! {{\n{listing}}}\n", include_str!("probe.rs.in")));
    write("src/main.rs", "fn main() { probe::main() }");
    write("calls.json", &json!(calls).to_string());
    let [core, wasm] = ["core", "wasm"].map(|it| json!(workspace.join("targets").join(it)));
    write(
        "Cargo.toml",
        &format!(
            r#"
            package = {{ name = "{name}", edition = "2024" }}
            lib = {{ name = "probe" }}
            workspace = {{}}
            profile.dev.debug = false

            [dependencies]
            capsmith = {{ path = {core} }}
            capsmith-wasm = {{ path = {wasm} }}
            jsonschema = {{ version = "*", default-features = false }}
            serde = "1"
            serde_json = "1"
            "#
        ),
    );
    fs::copy(workspace.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();

    let cargo = |verb: &[&str]| {
        let output = Command::new(env!("CARGO"))
            .args(verb)
            .args(["--quiet", "--offline"])
            .current_dir(&folder)
            .env("CARGO_TARGET_DIR", scratch.parent().unwrap())
            .env("CARGO_INCREMENTAL", "0")
            .stdin(File::open(folder.join("calls.json")).unwrap())
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(output.status.success(), "{stdout}{stderr}");
        stdout
    };
    // Fails if a description has turned into a doctest.
    assert!(cargo(&["test", "--doc"]).contains("running 0 tests"));
    serde_json::from_str(&cargo(&["run"])).unwrap()
}
