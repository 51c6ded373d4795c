//! The table that ends a build, and a line to try.

use std::fmt;

use anstyle::Style;
use capsmith::Declaration;
use capsmith::declaration::{Effect, Tool};

#[derive(Default)]
pub struct Summary {
    rows: Vec<Row>,
    command: Option<String>,
    sandbox: Option<String>,
}

struct Row {
    path: String,
    size: u64,
    purpose: String,
}

impl Summary {
    pub fn add(&mut self, name: &str, size: u64, purpose: impl Into<String>) {
        self.rows.push(Row { path: format!("dist/{name}"), size, purpose: purpose.into() });
    }

    /// Offers a tool that can be called with no arguments and no harm, or else the list of tools.
    pub fn suggest_command(&mut self, name: &str, declaration: &Declaration) {
        let is_ready = |tool: &&Tool| {
            let required = tool.input_schema["required"].as_array();
            required.is_none_or(Vec::is_empty) && !tool.has(Effect::Network) && !tool.writes()
        };
        let verb =
            declaration.tools.iter().find(is_ready).map_or("tools".into(), Tool::command_name);
        self.command.get_or_insert(format!("dist/{name} {verb}"));
    }

    pub fn suggest_sandbox(&mut self, name: &str) {
        self.sandbox.get_or_insert(format!("cargo run --bin capsmith-run -- dist/{name} tools"));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bold = Style::new().bold();
        let width = self.rows.iter().map(|row| row.path.len()).max().unwrap_or_default();
        writeln!(f, "\n{bold}{:width$}  {:>7}  Use{bold:#}", "Built", "Size")?;
        for Row { path, size, purpose } in &self.rows {
            let size = match size.div_ceil(1000) {
                kilobytes @ ..1000 => format!("{kilobytes} kB"),
                kilobytes => format!("{:.1} MB", kilobytes as f64 / 1000.0),
            };
            writeln!(f, "{path:width$}  {size:>7}  {purpose}")?;
        }
        match self.command.as_ref().or(self.sandbox.as_ref()) {
            Some(line) => writeln!(f, "\nTry: {bold}{line}{bold:#}"),
            None => Ok(()),
        }
    }
}
