//! Names that every package's command line takes for itself.

/// No tool may have one of these as its command name.
pub const VERBS: &[&str] =
    &["completions", "grant", "help", "login", "logout", "mcp", "test", "tools"];

/// An input property with one of these names gets no flag of its own, only a place in `--json`.
pub const FLAGS: &[&str] = &["dry-run", "help", "json", "record", "verbose"];

/// The flag, without its dashes, for an input property.
pub fn flag_name(property: &str) -> String {
    property.replace('_', "-")
}
