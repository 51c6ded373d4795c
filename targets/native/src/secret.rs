//! Text that must not be shown.

use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

/// Hidden from `Debug` and wiped on drop. Only the store serializes it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Secret(SecretString);

impl Secret {
    /// Reads a value as people paste it: padding is dropped, and a blank is no value.
    pub fn pasted(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        (!text.is_empty()).then(|| Self(text.into()))
    }

    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.expose() == other.expose()
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<Secret> for String {
    fn from(secret: Secret) -> Self {
        secret.expose().to_owned()
    }
}
