//! Tells which WIT line a component speaks, without compiling it.

use std::fmt;

use wasmparser::{BinaryReaderError, Parser, Payload};

use super::Fault;

/// A family of compatible versions of the WIT package `near:agent`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    V0_3,
    V0_4,
}

impl Line {
    fn of(interface: &str) -> Option<Self> {
        let (_, version) = interface.split_once('@')?;
        let (line, patch) = version.rsplit_once('.')?;
        patch.parse::<u64>().ok()?;
        [Self::V0_3, Self::V0_4].into_iter().find(|known| known.to_string() == line)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::V0_3 => "0.3",
            Self::V0_4 => "0.4",
        })
    }
}

pub(crate) struct Component {
    pub bytes: Vec<u8>,
    pub line: Line,
    /// The full name of its `tool` interface.
    pub export: String,
}

impl Component {
    pub(super) fn inspect(bytes: Vec<u8>) -> Result<Self, Fault> {
        if Parser::is_core_wasm(&bytes) {
            return Err(Fault::CoreModule);
        }
        if !Parser::is_component(&bytes) {
            return Err(Fault::NotComponent("it does not start like one".to_owned()));
        }
        let Names { imports, exports } =
            Names::of(&bytes).map_err(|error| Fault::NotComponent(error.to_string()))?;
        let unknown = |name: &str| Fault::UnknownWit(name.to_owned());
        if let Some(host) = versions("near:agent/host", &imports).find(|v| Line::of(v).is_none()) {
            return Err(unknown(host));
        }
        // A component may export several versions; take the newest that is known.
        let export = versions("near:agent/tool", &exports).max_by_key(|name| Line::of(name));
        let export = export.ok_or(Fault::NoToolExport)?.to_owned();
        let line = Line::of(&export).ok_or_else(|| unknown(&export))?;
        Ok(Self { bytes, line, export })
    }
}

fn versions<'a>(interface: &str, names: &[&'a str]) -> impl Iterator<Item = &'a str> {
    names.iter().copied().filter(move |name| name.split('@').next() == Some(interface))
}

/// What the outermost component imports and exports.
#[derive(Default)]
struct Names<'a> {
    imports: Vec<&'a str>,
    exports: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn of(component: &'a [u8]) -> Result<Self, BinaryReaderError> {
        let mut names = Self::default();
        let mut depth = 0;
        for payload in Parser::new(0).parse_all(component) {
            match payload? {
                Payload::Version { .. } => depth += 1,
                Payload::End(_) => depth -= 1,
                Payload::ComponentImportSection(section) if depth == 1 => {
                    for import in section {
                        names.imports.push(import?.name.name);
                    }
                }
                Payload::ComponentExportSection(section) if depth == 1 => {
                    for export in section {
                        names.exports.push(export?.name.name);
                    }
                }
                _ => {}
            }
        }
        Ok(names)
    }
}
