//! What a package declares, as hosts read it. `capsmith-codegen` builds and checks it.
//!
//! Field names follow IronClaw's v3 manifest. Whatever convention supplies is filled in, a v2
//! manifest is mapped onto the same shape, and schemas and prompts stand inline.

mod auth;
mod credential;
pub mod reserved;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use auth::{
    ApiKey, ApiKeyField, ClientCredentials, ExchangeAuth, OAuth, Pkce, Recipe, Revoke, ScopeJoin,
    TokenResponse,
};
pub use credential::{Audience, Credential, Injection, NetworkTarget, secret_variable};

/// A package and its tools.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    pub id: String,
    pub name: String,
    pub version: String,
    pub description: String,
    /// Whether params that are no JSON object count as `{}`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lenient: bool,
    /// How to sign in to each vendor.
    #[serde(default, skip_serializing_if = "is_default")]
    pub auth: BTreeMap<String, Recipe>,
    pub tools: Vec<Tool>,
}

impl Declaration {
    /// The tool whose [`Tool::name`] is `name`.
    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name == name)
    }
}

/// One capability.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    /// The full id, such as `notes.add_note`.
    pub id: String,
    /// The part of the id after the package, such as `add_note`.
    pub name: String,
    pub description: String,
    #[serde(default)]
    pub effects: Vec<Effect>,
    pub default_permission: Permission,
    #[serde(default, skip_serializing_if = "is_default")]
    pub visibility: Visibility,
    #[serde(default, skip_serializing_if = "is_default")]
    pub network_targets: Vec<NetworkTarget>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub credentials: Vec<Credential>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_egress_bytes: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hints: Hints,
    /// Self-contained: every `$ref` in it starts with `#`.
    pub input_schema: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub output_schema: Option<Value>,
    /// The prompt page, in Markdown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prompt: Option<String>,
}

impl Tool {
    pub fn has(&self, effect: Effect) -> bool {
        self.effects.contains(&effect)
    }

    /// Whether the tool declares any effect that changes something outside itself.
    pub fn writes(&self) -> bool {
        self.effects.iter().any(|effect| effect.writes())
    }

    /// The name in MCP, whose clients refuse dots.
    pub fn mcp_name(&self) -> String {
        self.name.replace('.', "_")
    }

    /// The name on the command line.
    pub fn command_name(&self) -> String {
        self.name.replace(['.', '_'], "-")
    }
}

/// What an author says of a writing tool beyond its effects. Left out, the worst is assumed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hints {
    /// It only adds; nothing that was there is changed or removed.
    #[serde(skip_serializing_if = "is_default")]
    pub additive: bool,
    /// Repeating a call changes nothing more.
    #[serde(skip_serializing_if = "is_default")]
    pub idempotent: bool,
}

/// Something that a tool may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    DispatchCapability,
    Network,
    UseSecret,
    ExternalWrite,
    Financial,
    ReadFilesystem,
    WriteFilesystem,
    DeleteFilesystem,
    ExecuteCode,
    SpawnProcess,
    ModifyExtension,
    ModifyApproval,
    ModifyBudget,
}

impl Effect {
    /// Whether every call needs consent, whatever the tool's permission.
    pub fn needs_approval(self) -> bool {
        matches!(self, Self::Financial | Self::ModifyApproval | Self::ModifyBudget)
    }

    /// Whether it changes something outside the tool.
    pub fn writes(self) -> bool {
        use Effect::{DispatchCapability, Network, ReadFilesystem, UseSecret};
        !matches!(self, DispatchCapability | Network | UseSecret | ReadFilesystem)
    }
}

/// Whether a call needs someone's consent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    Allow,
    Ask,
    Deny,
}

/// Who is offered a tool.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Model,
    HostInternal,
    Api,
}

macro_rules! display_as_in_manifest {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}
display_as_in_manifest!(Effect, Permission, Visibility);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn yes() -> bool {
    true
}
