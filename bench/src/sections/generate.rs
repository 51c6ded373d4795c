//! `cargo capsmith generate` on a made-up package.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::measure::{Cost, children_cpu};
use crate::report::{Targets, millis, row, table};
use crate::stage::sibling;

pub fn run(targets: &mut Targets) -> Result<()> {
    table("`generate`, ms", &["Tools", "Wall", "CPU"]);
    let (few, many) = (generate(100)?, generate(1000)?);
    targets.at_most("generate, 1,000 tools: seconds", many.wall, [5.0, 1.0]);
    targets.linear("generate", many.cpu / few.cpu);
    Ok(())
}

fn generate(tools: usize) -> Result<Cost> {
    let root = tempfile::tempdir()?;
    declare(root.path(), tools)?;
    let generated = root.path().join("capabilities/many/src/generated.rs");
    let mut command = Command::new(sibling("cargo-capsmith")?);
    command.arg("generate").current_dir(&root);
    let cost = Cost::median(3, || {
        let (output, cost) = Cost::of(&mut command, |_| children_cpu(), |it| Ok(it.output()?))?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let last = format!("pub struct Tool{}Input", tools - 1);
        ensure!(fs_err::read_to_string(&generated)?.contains(&last), "there is no `{last}`");
        fs_err::remove_file(&generated)?;
        Ok(cost)
    })?;
    row(tools, [cost.wall, cost.cpu].map(millis));
    Ok(cost)
}

/// Writes a workspace whose one package has this many tools, no two with the same types.
fn declare(root: &Path, tools: usize) -> Result<()> {
    let write = |path: &str, text: &str| {
        fs_err::create_dir_all(root.join(path).with_file_name(""))?;
        fs_err::write(root.join(path), text)
    };
    let mut manifest = "id = 'many'\nname = 'Many'\nversion = '1.0.0'\n".to_owned();
    manifest += "description = 'Has many tools.'\n";
    for n in 0..tools {
        writeln!(manifest, "[[tools]]\nid = 'many.tool{n}'\ndescription = 'Finds notes.'")?;
        manifest += "effects = ['dispatch_capability']\ndefault_permission = 'allow'\n";
        write(&format!("capabilities/many/prompts/tool{n}.md"), "Finds notes by their text.\n")?;
        for (side, schema) in [("input", input(n)), ("output", output(n))] {
            write(&format!("schemas/many/tool{n}.{side}.v1.json"), &format!("{schema:#}"))?;
        }
    }
    write("capabilities/many/manifest.toml", &manifest)?;
    Ok(write("Cargo.toml", "[workspace]\n")?)
}

fn input(n: usize) -> Value {
    let fields = json!({
        format!("text_{n}"): {"type": "string", "minLength": 1, "description": "What to find."},
        "limit": {"type": "integer", "minimum": 1, "default": 20, "description": "How many."},
        "order": {"type": "string", "enum": ["newest", format!("by_{n}")], "description": "First."},
        "tags": {"type": "array", "items": {"type": "string"}, "description": "Only these."},
    });
    object(fields, &format!("text_{n}"))
}

fn output(n: usize) -> Value {
    let note = json!({"id": {"type": "string"}, format!("score_{n}"): {"type": "number"}});
    let notes = json!({"type": "array", "items": object(note, "id")});
    object(json!({"notes": notes, "total": {"type": "integer"}}), "notes")
}

fn object(fields: Value, required: &str) -> Value {
    json!({
        "type": "object",
        "properties": fields,
        "required": [required],
        "additionalProperties": false,
    })
}
