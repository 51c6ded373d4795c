//! `PACKAGE.TOOL`, and the names that follow from it.

use anyhow::{Context, Result, ensure};
use heck::{ToTitleCase, ToUpperCamelCase};

/// What cargo, or a crate that every package uses, has a prior claim to.
const TAKEN: &str = "alloc build core deps examples incremental jsonschema proc_macro runner \
                     serde serde_json std test";

#[derive(Clone)]
pub struct Names {
    pub package: String,
    pub tool: String,
}

impl Names {
    pub fn parse(id: &str) -> Result<Self> {
        let (package, tool) = id.split_once('.').context("name both, as in `notes.add_note`")?;
        let is_word = |name: &str, joiners: &str| {
            name.starts_with(|first: char| first.is_ascii_lowercase())
                && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9') || joiners.contains(c))
        };
        ensure!(is_word(package, "-_"), "a package's name is a letter, then a-z, 0-9, - or _");
        ensure!(is_word(tool, "_"), "a tool's name is a letter, then a-z, 0-9 or _");
        let names = Self { package: package.into(), tool: tool.into() };

        let library = names.library();
        let is_taken = TAKEN.split(' ').any(|taken| taken == library)
            || library.starts_with("capsmith")
            || is_keyword(&library);
        ensure!(!is_taken, "a crate cannot be called `{package}`: try `{package}-tools`");
        Ok(names)
    }

    /// The name of the handler's module.
    pub fn module(&self) -> String {
        let tool = &self.tool;
        let is_taken = matches!(tool.as_str(), "lib" | "main" | "generated" | "capsmith");
        if is_taken || is_keyword(tool) { format!("{tool}_tool") } else { tool.clone() }
    }

    /// Fills the `{{placeholders}}` of a template.
    pub fn fill(&self, template: &str) -> String {
        let raw = if is_keyword(&self.tool) { "r#" } else { "" };
        template
            .replace("{{package}}", &self.package)
            .replace("{{crate}}", &self.library())
            .replace("{{title}}", &self.package.to_title_case())
            .replace("{{tool}}", &self.tool)
            .replace("{{Tool}}", &self.tool.to_upper_camel_case())
            .replace("{{function}}", &format!("{raw}{}", self.tool))
    }

    fn library(&self) -> String {
        self.package.replace('-', "_")
    }
}

fn is_keyword(word: &str) -> bool {
    // syn knows no editions, so it lets the newest keyword pass.
    word == "gen" || syn::parse_str::<syn::Ident>(word).is_err()
}
