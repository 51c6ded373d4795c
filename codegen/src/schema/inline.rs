//! Copies what a schema uses from neighbouring files into its own `$defs`.
//!
//! IronClaw resolves only references that start with `#`.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{OpenFile, has_inner_id, local_pointer, parse_valid, place, subschemas};
use crate::Problems;
use crate::json_text::steps;
use crate::source_file::SourceFile;

pub(super) fn self_contained(
    file: &SourceFile,
    written: &Value,
    open: OpenFile,
    problems: &mut Problems,
) -> Value {
    let mut inliner = Inliner {
        root: (file, written),
        open,
        problems,
        names: BTreeMap::new(),
        definitions: Map::new(),
    };
    let mut schema = inliner.relinked(file, "", written);
    for (name, definition) in inliner.definitions {
        schema["$defs"][name] = definition;
    }
    schema.sort_all_objects();
    schema
}

struct Inliner<'a, 'open> {
    root: (&'a SourceFile, &'a Value),
    open: OpenFile<'open>,
    problems: &'a mut Problems,
    /// The `$defs` key given to each file and pointer.
    names: BTreeMap<(String, String), String>,
    definitions: Map<String, Value>,
}

/// What is wrong with a reference, and what would work.
type Mistake = (String, &'static str);

impl Inliner<'_, '_> {
    /// A copy of `schema`, which stands at `base` in `file`, whose references work from the root.
    fn relinked(&mut self, file: &SourceFile, base: &str, schema: &Value) -> Value {
        let mut copy = schema.clone();
        for (pointer, inner) in subschemas(schema) {
            let Some(reference) = inner["$ref"].as_str() else { continue };
            let pointer = format!("{pointer}/$ref");
            match self.link(file, reference) {
                Ok(local) => *copy.pointer_mut(&pointer).expect("it was just read") = local.into(),
                Err((message, help)) => {
                    self.problems.error(place(file, &format!("{base}{pointer}")), message, help);
                }
            }
        }
        copy
    }

    fn link(&mut self, from: &SourceFile, reference: &str) -> Result<String, Mistake> {
        let (target, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let fragment = format!("#{fragment}");
        let path = if target.is_empty() { Some(from.path().into()) } else { beside(from, target) };
        let path = path.ok_or_else(|| {
            let help = "refer to `#/...`, or to a file beside this one; nothing is fetched";
            (format!("cannot follow the reference `{reference}`"), help)
        })?;
        if path == self.root.0.path() {
            let dangling = local_pointer(&fragment).filter(|to| self.root.1.pointer(to).is_none());
            // Under an inner `$id`, `#` is not the root; compiling the schema judges those.
            if dangling.is_some() && !has_inner_id(self.root.1) {
                let message = format!("the schema has nothing at `{fragment}`");
                return Err((message, "point at one of its definitions"));
            }
            return Ok(fragment);
        }
        let pointer = local_pointer(&fragment).ok_or_else(|| {
            (format!("cannot follow `{fragment}` into another file"), "use a `#/...` pointer")
        })?;
        let key = (path, pointer);
        if !self.names.contains_key(&key) {
            self.copy_in(&key)?;
        }
        Ok(format!("#/$defs/{}", self.names[&key]))
    }

    fn copy_in(&mut self, key @ (path, pointer): &(String, String)) -> Result<(), Mistake> {
        let file = (self.open)(path)
            .map_err(|error| (format!("cannot read {path}: {error}"), "check the file's name"))?;
        let document = parse_valid(&file, self.problems)
            .ok_or_else(|| (format!("{path} is not a valid schema"), "correct it first"))?;
        if document.get("$schema").is_some_and(|draft| *draft != self.root.1["$schema"]) {
            let message = format!("{path} names another draft than {}", self.root.0.path());
            return Err((message, "give both files the same `$schema`"));
        }
        let target = document.pointer(pointer).ok_or_else(|| {
            (format!("{path} has nothing at `#{pointer}`"), "point at one of its definitions")
        })?;
        // Named before it is copied, since it may refer to itself.
        let name = self.free_name(path, pointer);
        self.names.insert(key.clone(), name.clone());
        let mut definition = self.relinked(&file, pointer, target);
        if let Some(keywords) = definition.as_object_mut() {
            keywords
                .retain(|key, _| !matches!(&**key, "$schema" | "$id" | "$defs" | "definitions"));
        }
        self.definitions.insert(name, definition);
        Ok(())
    }

    fn free_name(&self, path: &str, pointer: &str) -> String {
        let stem = path.rsplit('/').next().and_then(|name| name.split('.').next());
        let wanted = steps(pointer).last().unwrap_or_else(|| stem.unwrap_or_default().to_owned());
        let mut name = wanted.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        while self.root.1["$defs"].get(&name).is_some() || self.names.values().any(|n| *n == name) {
            name.push('_');
        }
        name
    }
}

/// `relative` as seen from `file`, unless it is a URL or leaves the workspace.
fn beside(file: &SourceFile, relative: &str) -> Option<String> {
    if relative.contains([':', '\\']) || relative.starts_with('/') {
        return None;
    }
    let mut parts: Vec<_> = file.path().split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
