//! Where a tool may connect, and which secret goes with it.

use serde::{Deserialize, Serialize};

use super::{is_default, yes};

/// A host that a tool may reach without a credential.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NetworkTarget {
    /// A host name, `*.name` (exactly one more label) or `*`.
    pub host_pattern: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scheme: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub port: Option<u16>,
}

/// A secret that the host adds to requests for one audience.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credential {
    pub handle: String,
    /// Whose sign-in supplies it. `None` is a v2 secret that the operator supplies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vendor: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scopes: Vec<String>,
    pub audience: Audience,
    pub injection: Injection,
    #[serde(default = "yes")]
    pub required: bool,
}

/// The HTTPS host that a credential is for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audience {
    /// A host name; from a v2 manifest, any [`NetworkTarget::host_pattern`].
    pub host: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub port: Option<u16>,
}

/// Where in a request a secret goes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Injection {
    Header {
        name: String,
        #[serde(default, skip_serializing_if = "is_default")]
        prefix: Option<String>,
    },
    QueryParam {
        name: String,
    },
    PathPlaceholder {
        placeholder: String,
    },
    Basic {
        username: String,
    },
    BodyJsonPointer {
        pointer: String,
        #[serde(default, skip_serializing_if = "is_default")]
        post_injection_body_limit_bytes: Option<u64>,
    },
    /// Only IronClaw can sign these.
    VapidAuthorization,
}

/// The environment variable that supplies the secret `handle`.
pub fn secret_variable(handle: &str) -> String {
    format!("CAPSMITH_SECRET_{}", handle.to_ascii_uppercase().replace(['-', '.'], "_"))
}
