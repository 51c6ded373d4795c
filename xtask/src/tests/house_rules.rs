//! The "never" rules of docs/architecture.md, held on the crate graph and the packages' source.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

struct Crate {
    name: String,
    folder: PathBuf,
    /// Without dev-dependencies.
    dependencies: Vec<Value>,
}

impl Crate {
    fn dependency(&self, name: &str) -> Option<&Value> {
        self.dependencies.iter().find(|dependency| dependency["name"] == name)
    }

    fn is_package(&self) -> bool {
        self.folder.join("manifest.toml").exists()
    }

    fn is_toolkit(&self) -> bool {
        let top = self.folder.parent().and_then(Path::file_name).unwrap();
        top == "targets"
            || ["codegen", "capability-macros", "xtask"].iter().any(|it| self.folder.ends_with(it))
    }
}

fn workspace() -> Vec<Crate> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let crates = metadata["packages"].as_array().unwrap().iter().map(|it| {
        let dependencies = it["dependencies"].as_array().unwrap().iter();
        Crate {
            name: it["name"].as_str().unwrap().to_owned(),
            folder: Path::new(it["manifest_path"].as_str().unwrap()).parent().unwrap().to_owned(),
            dependencies: dependencies.filter(|it| it["kind"] != "dev").cloned().collect(),
        }
    });
    crates.collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn the_toolkit_depends_on_no_package() {
    let crates = workspace();
    assert!(crates.iter().any(Crate::is_package) && crates.iter().any(Crate::is_toolkit));
    for toolkit in crates.iter().filter(|it| it.is_toolkit()) {
        for other in crates.iter().filter(|it| !it.is_toolkit()) {
            assert!(
                toolkit.dependency(&other.name).is_none(),
                "{} uses {}",
                toolkit.name,
                other.name
            );
        }
    }
}

#[test]
fn each_heavy_library_has_one_user() {
    let crates = workspace();
    for (library, owner) in [
        ("rmcp", "capsmith-mcp"),
        ("wasmtime", "capsmith-run"),
        ("reqwest", "capsmith-native"),
        ("wit-bindgen", "capsmith-wasm"),
        ("typify", "capsmith-codegen"),
    ] {
        let shipped = crates.iter().filter(|it| it.is_toolkit() || it.is_package());
        let users = shipped.filter(|it| it.dependency(library).is_some());
        assert_eq!(users.map(|it| &it.name).collect::<Vec<_>>(), [owner], "{library}");
    }
}

#[test]
fn only_the_sandbox_links_wasmtime_and_it_needs_no_emitter() {
    for it in workspace().iter().filter(|it| it.is_toolkit() || it.is_package()) {
        assert!(it.dependency("capsmith-run").is_none(), "{} links wasmtime", it.name);
        if it.name == "capsmith-run" {
            let features = &it.dependency("capsmith-codegen").unwrap()["features"];
            assert!(!features.as_array().unwrap().contains(&"emit".into()));
        }
    }
}

#[test]
fn no_handler_knows_its_backend() {
    let backends = ["target_arch", "reqwest", "tokio", "rmcp", "wit_bindgen", "capsmith_native::"];
    for package in workspace().iter().filter(|it| it.is_package()) {
        for path in sources(&package.folder.join("src")) {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let named = code.flat_map(|line| backends.iter().filter(move |it| line.contains(*it)));
            assert_eq!(named.collect::<Vec<_>>(), [&""; 0], "{}", path.display());
        }
    }
}
