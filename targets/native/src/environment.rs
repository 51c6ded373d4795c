//! The operator's settings: environment variables, or the builder's values in their place.

use std::collections::HashMap;
use std::ffi::OsString;

use capsmith::declaration::secret_variable;

use crate::secret::Secret;

pub const ALLOW_PRIVATE: &str = "CAPSMITH_ALLOW_PRIVATE";
pub const HOME: &str = "CAPSMITH_HOME";
pub const RATE_LIMIT: &str = "CAPSMITH_RATE_LIMIT";
pub const ROUTE: &str = "CAPSMITH_ROUTE";

#[derive(Default)]
pub struct Environment {
    pub overrides: HashMap<String, OsString>,
    /// Whether only the overrides count.
    pub isolated: bool,
}

impl Environment {
    /// An empty variable counts as unset: installers pass one for each field left blank.
    pub fn get(&self, name: &str) -> Option<OsString> {
        let inherited = || if self.isolated { None } else { std::env::var_os(name) };
        self.overrides.get(name).cloned().or_else(inherited).filter(|value| !value.is_empty())
    }

    /// The variable as text, empty if unset.
    pub fn text(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn secret(&self, handle: &str) -> Option<Secret> {
        Secret::pasted(&self.text(&secret_variable(handle)))
    }
}

/// The items of a comma-separated setting.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}
