//! How a user signs in to a vendor: the parts of a manifest's `auth` table that our hosts act on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{is_default, yes};

/// One `auth.<vendor>` table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum Recipe {
    Oauth2Code(Box<OAuth>),
    ApiKey(ApiKey),
    /// Needs code inside IronClaw.
    DeviceLink {
        display_name: String,
    },
}

/// OAuth 2 with an authorization code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OAuth {
    pub display_name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub instructions: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub setup_url: Option<String>,
    pub authorization_endpoint: String,
    pub token_endpoint: String,
    /// The most that may be requested.
    pub scopes: Vec<String>,
    /// The query parameter that carries the scopes, if not `scope`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scope_param: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scope_join: ScopeJoin,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pkce: Pkce,
    #[serde(default, skip_serializing_if = "is_default")]
    pub extra_authorize_params: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub client_credentials: Option<ClientCredentials>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exchange_auth: ExchangeAuth,
    pub token_response: TokenResponse,
    #[serde(default, skip_serializing_if = "is_default")]
    pub revoke: Option<Revoke>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScopeJoin {
    #[default]
    Space,
    Comma,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pkce {
    #[default]
    S256,
    None,
}

/// How the client proves itself to the token endpoint.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExchangeAuth {
    #[default]
    PostBody,
    Basic,
}

/// The handles of the OAuth client's own id and secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ClientCredentials {
    pub client_id_handle: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub client_secret_handle: Option<String>,
}

/// JSON pointers into the token endpoint's reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TokenResponse {
    pub access_token: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub refresh_token: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub expires_in: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Revoke {
    pub endpoint: String,
    /// The form field that carries the token, if not `token`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub token_param: Option<String>,
}

/// Values that the user pastes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ApiKey {
    pub display_name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub instructions: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub setup_url: Option<String>,
    pub fields: Vec<ApiKeyField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ApiKeyField {
    pub handle: String,
    pub label: String,
    #[serde(default = "yes")]
    pub secret: bool,
}
