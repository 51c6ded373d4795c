//! The OAuth client that a user registered with a vendor.

use capsmith::Failure;
use capsmith::declaration::{OAuth, secret_variable};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Grant, auth_required};
use crate::Host;
use crate::secret::Secret;

/// An OAuth client's id, and its secret if it has one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OAuthClient {
    pub(super) id: String,
    pub(super) secret: Option<Secret>,
}

impl OAuthClient {
    pub fn new(id: impl AsRef<str>, secret: Option<String>) -> Self {
        Self {
            id: id.as_ref().trim().to_owned(),
            secret: secret.as_deref().and_then(Secret::pasted),
        }
    }

    /// Reads the file that Google's console downloads, or any JSON object with a `client_id` and
    /// perhaps a `client_secret`.
    pub fn from_json(text: &str) -> Result<Self, Failure> {
        let invalid = |why: &str| {
            Failure::input("invalid_client_file", format!("not an OAuth client file: {why}"))
        };
        let file: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| invalid(&error.to_string()))?;
        if file["type"] == "service_account" {
            return Err(invalid(
                "it is a service account's key; set GOOGLE_APPLICATION_CREDENTIALS",
            ));
        }
        let client = file.get("installed").or(file.get("web")).unwrap_or(&file);
        let id = client["client_id"].as_str().ok_or_else(|| invalid("it has no `client_id`"))?;
        Ok(Self::new(id, client["client_secret"].as_str().map(str::to_owned)))
    }
}

impl Host {
    pub(super) fn client_from_environment(
        &self,
        recipe: &OAuth,
    ) -> Result<Option<OAuthClient>, Failure> {
        let Some(handles) = &recipe.client_credentials else { return Ok(None) };
        let environment = &self.settings().environment;
        let Some(id) = environment.secret(&handles.client_id_handle) else { return Ok(None) };
        for grant in Grant::of_client(recipe) {
            if !self.access(&grant)?.is_some_and(|access| access.environment) {
                return Ok(None);
            }
        }
        let secret = handles.client_secret_handle.as_ref().and_then(|it| environment.secret(it));
        Ok(Some(OAuthClient { id: id.into(), secret }))
    }

    /// The client of the last sign-in, which is only ever shown to the endpoint it was given for.
    pub(super) fn stored_client(
        &self,
        vendor: &str,
        recipe: &OAuth,
    ) -> Result<OAuthClient, Failure> {
        let session = self.auth().store.secrets(&self.auth().account)?.sessions.remove(vendor);
        if let Some(session) =
            session.filter(|it| it.recipe.token_endpoint == recipe.token_endpoint)
        {
            return Ok(session.client);
        }
        let (name, program) = (&recipe.display_name, &self.settings().program);
        let mut message = format!(
            "signing in to {name} needs your own OAuth client: give it to `{program} login`"
        );
        if let Some(handles) = &recipe.client_credentials {
            let handles = [Some(&handles.client_id_handle), handles.client_secret_handle.as_ref()];
            let variables: Vec<_> =
                handles.into_iter().flatten().map(|it| secret_variable(it)).collect();
            message += &format!(", or set {}", variables.join(" and "));
            if self.settings().untrusted.is_some() {
                message += ", then run `grant`";
            }
        }
        Err(auth_required("client_unknown", message))
    }
}
