//! What is loaded, and what is refused.

use std::fs;

use capsmith_run::{Bundle, BundleError, Line};
use tempfile::NamedTempFile;

use crate::fixture::{ECHO, Files, MANIFEST, assert_has, failure};

fn open_zip(bytes: &[u8]) -> Result<Bundle, BundleError> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Bundle::open(&file)
}

#[track_caller]
fn assert_refused(bundle: Result<Bundle, BundleError>, reason: &str) {
    assert_has(&bundle.err().expect("the bundle was accepted").to_string(), reason);
}

fn replace_all(bytes: &mut [u8], from: &[u8], to: &[u8]) {
    while let Some(at) = bytes.windows(from.len()).position(|window| window == from) {
        bytes[at..at + from.len()].copy_from_slice(to);
    }
}

#[test]
fn identity_follows_content_and_nothing_else() {
    let identity = |files: Files| files.bundle().identity().to_owned();
    let original = identity(Files::echo());
    assert_eq!(open_zip(&Files::echo().zip()).unwrap().identity(), original);
    assert_eq!(identity(Files::echo().with("README.md", "unused")), original);

    assert_ne!(identity(Files::new("0.4.1", "unreachable", &[])), original);
    assert_ne!(identity(Files::echo().with("input.json", r#"{"type":"object"}"#)), original);
    let elsewhere = MANIFEST.replace("keyed.example", "other.example");
    assert_ne!(identity(Files::echo().with("manifest.toml", elsewhere)), original);
}

#[test]
fn any_patch_version_of_a_known_line_runs() {
    for (version, line) in [("0.3.0", Line::V0_3), ("0.4.0", Line::V0_4), ("0.4.9", Line::V0_4)] {
        let files = Files::new(version, ECHO, &[]);
        assert_eq!(files.bundle().line(), line);
        assert_eq!(files.compute("{}").unwrap(), "{}");
    }
}

#[test]
fn a_v2_manifest_runs() {
    let manifest = r#"
        schema_version = "reborn.extension_manifest.v2"
        id = "probe"
        name = "Probe"
        version = "1.0.0"
        description = "An older manifest."
        runtime = { kind = "wasm", module = "probe.wasm" }
        host_api = [{ id = "ironclaw.capability_provider/v1", section = "capability_provider.tools" }]

        [[capability_provider.tools.capabilities]]
        id = "probe.compute"
        description = "Reaches nothing."
        effects = ["dispatch_capability"]
        default_permission = "allow"
        visibility = "model"
        input_schema_ref = "input.json"
    "#;
    let files = Files::echo().with("manifest.toml", manifest);
    assert_eq!(files.compute(r#"{"count":2}"#).unwrap(), r#"{"count":2}"#);
}

#[test]
fn a_bad_module_or_a_missing_file_is_named() {
    let module = |text: &str| Files::echo().with("probe.wasm", wat::parse_str(text).unwrap());
    let export = r#"(component (instance $i) (export "near:agent/tool@1.0.0" (instance $i)))"#;
    let truncated = Files::echo().0["probe.wasm"][..100].to_vec();
    for (files, reason) in [
        (module("(module)"), "a core WASM module"),
        (module("(component)"), "does not export `near:agent/tool`"),
        (module(&format!("(component {export})")), "does not export `near:agent/tool`"),
        (module(export), r#""near:agent/tool@1.0.0", an unknown WIT version"#),
        (Files::new("0.5.0", ECHO, &[]), r#""near:agent/host@0.5.0", an unknown WIT version"#),
        (Files::new("0.40.0", ECHO, &[]), "an unknown WIT version"),
        (Files::echo().with("probe.wasm", "(component)"), "not a WASM component"),
        (Files::echo().with("probe.wasm", truncated), "not a WASM component"),
        (Files::echo().without("probe.wasm"), "probe.wasm"),
        (Files::echo().without("input.json"), "input.json"),
        (Files::echo().without("manifest.toml"), "manifest.toml"),
    ] {
        assert_refused(open_zip(&files.zip()), reason);
        assert_refused(Bundle::open(files.folder()), reason);
    }
}

#[test]
fn a_component_that_cannot_be_linked_fails_its_calls() {
    let mut files = Files::echo();
    replace_all(files.0.get_mut("probe.wasm").unwrap(), b"secret-exists", b"secret-reveal");
    let failure = failure(files.compute("{}"));
    assert_has(&failure, "executor/invalid_component");
    assert_has(&failure, "secret-reveal");
}

#[test]
fn an_escaping_entry_is_named() {
    for name in ["../up", "a/../../up", "/root", "C:/drive", "a\\b", "a//b", "./a", "a\nb"] {
        let reason = format!("the entry {name:?} is not a plain path");
        assert_refused(open_zip(&Files::echo().with(name, "x").zip()), &reason);
    }
    assert!(open_zip(&Files::echo().with("notes/", "").with("notes/a b.md", "x").zip()).is_ok());
}

#[test]
fn a_repeated_entry_is_named() {
    let mut zip = Files::echo().with("manifest.tomX", MANIFEST).zip();
    replace_all(&mut zip, b"manifest.tomX", b"manifest.toml");
    assert_refused(open_zip(&zip), r#"the entry "manifest.toml" appears twice"#);
}

#[test]
fn a_zip_with_a_wrapping_folder_says_so() {
    let wrapped = Files::echo().0.into_iter().map(|(name, bytes)| (format!("probe/{name}"), bytes));
    assert_refused(open_zip(&Files(wrapped.collect()).zip()), r#""probe/manifest.toml""#);
}

#[test]
fn size_limits_hold() {
    assert_refused(open_zip(b"plain text"), "neither a folder nor a zip file");
    assert_refused(open_zip(&vec![0; (8 << 20) + 1]), "larger than 8 MiB");

    let padded = |extra| (0..extra).fold(Files::echo(), |files, n| files.with(&format!("{n}"), ""));
    assert!(open_zip(&padded(509).zip()).is_ok());
    assert_refused(open_zip(&padded(510).zip()), "more than 512 entries");

    let mut zip = Files::echo().with("filler", vec![0; 0x01_2345]).zip();
    replace_all(&mut zip, &0x01_2345_u32.to_le_bytes(), &(64_u32 << 20).to_le_bytes());
    assert_refused(open_zip(&zip), "larger than 64 MiB when unpacked");

    let folder = Files::echo().folder();
    fs::File::create(folder.path().join("probe.wasm")).unwrap().set_len(65 << 20).unwrap();
    assert_refused(Bundle::open(&folder), "larger than 64 MiB when unpacked");
}

#[cfg(unix)]
#[test]
fn a_link_out_of_a_folder_is_refused() {
    let outside = Files::echo().folder();
    let folder = Files::echo().without("input.json").folder();
    let [target, link] = [&outside, &folder].map(|folder| folder.path().join("input.json"));
    std::os::unix::fs::symlink(target, link).unwrap();
    assert_refused(Bundle::open(&folder), "outside the bundle");
}
