//! Names that every package's command line takes for itself.

/// No tool may have one of these as its command name.
pub const VERBS: &[&str] = &["completions", "grant", "help", "login", "logout", "mcp", "tools"];

/// An input property with one of these names gets the flag `--param-NAME` instead.
pub const FLAGS: &[&str] = &["dry-run", "help", "json", "record", "verbose"];

/// The flag, without its dashes, for an input property: `per_page` and `perPage` give `per-page`.
///
/// Only ASCII letters, digits and single inner dashes remain, so it is safe in any shell.
pub fn flag_name(property: &str) -> String {
    let mut flag = String::new();
    let mut previous = '-';
    for letter in property.chars() {
        if letter.is_ascii_alphanumeric() {
            let hump = letter.is_ascii_uppercase() && !previous.is_ascii_uppercase();
            if !flag.is_empty() && (hump || !previous.is_ascii_alphanumeric()) {
                flag.push('-');
            }
            flag.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    flag
}
