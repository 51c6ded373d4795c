//! Gives each tool or property a name on the command line that nothing else has.

use std::collections::HashSet;

use capsmith::declaration::reserved::flag_name;

/// What the user types for one tool or property.
#[derive(Debug, PartialEq)]
pub struct Name {
    /// In kebab case, as help and completions show it.
    pub shown: String,
    /// The declared spelling, where it differs and is free.
    pub alias: Option<String>,
}

/// The names in use among one command's subcommands, or among its flags.
pub struct Names(HashSet<String>);

impl Names {
    pub fn besides(reserved: &[&str]) -> Self {
        Self(reserved.iter().map(|name| name.to_string()).collect())
    }

    /// Takes `name`, if it is free.
    pub fn claim(&mut self, name: String) -> Option<String> {
        self.0.insert(name.clone()).then_some(name)
    }

    /// Names each of `declared`. One whose name is taken gets `prefix`, then a number too.
    pub fn assign(&mut self, declared: &[&str], prefix: &str) -> Vec<Name> {
        // A declared spelling never means anything but its owner, so these go first.
        let spellings: Vec<_> = declared
            .iter()
            .map(|name| is_word(name).then(|| self.claim(name.to_string())).flatten())
            .collect();
        let mut number = 1;
        let name = |(declared, spelling): (&&str, Option<String>)| {
            let kebab = flag_name(declared);
            if spelling.as_ref() == Some(&kebab) {
                return Name { shown: kebab, alias: None };
            }
            let prefixed = flag_name(&format!("{prefix}-{kebab}"));
            let numbered = std::iter::repeat_with(|| {
                number += 1;
                format!("{prefixed}-{number}")
            });
            let shown = [kebab, prefixed.clone()]
                .into_iter()
                .chain(numbered)
                .filter(|name| !name.is_empty())
                .find_map(|name| self.claim(name))
                .expect("numbers do not run out");
            Name { shown, alias: spelling }
        };
        declared.iter().zip(spellings).map(name).collect()
    }
}

/// Whether `text` needs no quoting in any shell, and cannot be taken for a flag.
pub fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colliding_names_stay_apart() {
        let declared = ["perPage", "per_page", "a_b", "a-b", "json", "", "é", "threadID"];
        let names = Names::besides(&["json"]).assign(&declared, "param");
        let names: Vec<_> =
            names.iter().map(|name| (&*name.shown, name.alias.as_deref())).collect();
        let expected = [
            ("per-page", Some("perPage")),
            ("param-per-page", Some("per_page")),
            ("param-a-b", Some("a_b")),
            ("a-b", None),
            ("param-json", None),
            ("param", None),
            ("param-2", None),
            ("thread-id", Some("threadID")),
        ];
        assert_eq!(names, expected);
    }
}
