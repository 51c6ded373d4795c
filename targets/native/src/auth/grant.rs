//! What the user has allowed an untrusted bundle to send, and where.

use std::fmt;

use capsmith::Failure;
use capsmith::declaration::{Audience, Credential, Injection, OAuth, Recipe};
use serde::{Deserialize, Serialize};
use url::Url;

use super::store::{Account, Contents};
use crate::Host;

/// Leave to send one secret to one audience, in one place of the request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    pub handle: String,
    pub audience: Audience,
    /// `None` for the id or secret of an OAuth client, which goes to the sign-in service.
    injection: Option<Injection>,
}

impl Grant {
    pub(super) fn of(Credential { handle, audience, injection, .. }: &Credential) -> Self {
        let injection = Some(injection.clone());
        Self { handle: handle.clone(), audience: audience.clone(), injection }
    }

    /// The client's id goes to both of a recipe's endpoints, and its secret to the token endpoint.
    pub(super) fn of_client(recipe: &OAuth) -> Vec<Self> {
        let Some(client) = &recipe.client_credentials else { return Vec::new() };
        let uses = [
            (Some(&client.client_id_handle), &recipe.authorization_endpoint),
            (Some(&client.client_id_handle), &recipe.token_endpoint),
            (client.client_secret_handle.as_ref(), &recipe.token_endpoint),
        ];
        let grant = |(handle, endpoint): (Option<&String>, &String)| {
            let url = Url::parse(endpoint).ok()?;
            let audience = Audience { host: url.host_str()?.to_owned(), port: url.port() };
            Some(Self { handle: handle?.clone(), audience, injection: None })
        };
        uses.into_iter().filter_map(grant).collect()
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to https://{}", self.handle, self.audience.host)?;
        if let Some(port) = self.audience.port {
            write!(f, ":{port}")?;
        }
        match &self.injection {
            None => write!(f, ", to sign in"),
            Some(Injection::Header { name, .. }) => write!(f, ", in the header {name:?}"),
            Some(Injection::QueryParam { name }) => write!(f, ", in the query as {name:?}"),
            Some(Injection::PathPlaceholder { .. }) => write!(f, ", in the URL's path"),
            Some(Injection::Basic { .. }) => write!(f, ", as a password"),
            Some(Injection::BodyJsonPointer { pointer, .. }) => {
                write!(f, ", in the body at {pointer:?}")
            }
            Some(Injection::VapidAuthorization) => write!(f, ", as a VAPID signature"),
        }
    }
}

/// The sources that a grant opens, beside the bundle's own sign-in.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub environment: bool,
    /// The native package whose sign-in may be used.
    pub lender: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Granted {
    grant: Grant,
    access: Access,
}

impl Host {
    /// Each secret that the package would send, and where: what [`Self::grant`] allows.
    pub fn wanted_grants(&self) -> Vec<Grant> {
        let clients = self.declaration().auth.values().flat_map(|recipe| match recipe {
            Recipe::Oauth2Code(oauth) => Grant::of_client(oauth),
            _ => Vec::new(),
        });
        let mut wanted = Vec::new();
        for grant in self.credentials().map(Grant::of).chain(clients) {
            if !wanted.contains(&grant) {
                wanted.push(grant);
            }
        }
        wanted
    }

    /// Whether `grant` or `login` has allowed this. A trusted package needs no grants.
    pub fn is_granted(&self, grant: &Grant) -> Result<bool, Failure> {
        Ok(self.access(grant)?.is_some())
    }

    /// Allows all of [`Self::wanted_grants`], with secrets from the environment, and from the
    /// stored sign-in of the native package `lender` if one is named. It replaces earlier grants.
    pub fn grant(&self, lender: Option<&str>) -> Result<(), Failure> {
        let state = self.auth();
        if let Some(lender) = lender {
            let mut secrets = state.store.secrets(&Account::of_package(lender))?;
            let mut handles = self.credentials().map(|credential| &credential.handle);
            if !handles.any(|it| secrets.keys.contains_key(it) || secrets.session(it).is_some()) {
                let message =
                    format!("`{lender}` has no sign-in for a secret that this bundle uses");
                return Err(Failure::input("nothing_to_lend", message));
            }
        }
        let access = Access { environment: true, lender: lender.map(str::to_owned) };
        let granted = |grant| Granted { grant, access: access.clone() };
        let grants = self.wanted_grants().into_iter().map(granted).collect();
        state.store.update(&state.account, |contents| {
            contents.grants = grants;
            Ok(())
        })?;
        Ok(())
    }

    pub(super) fn access(&self, wanted: &Grant) -> Result<Option<Access>, Failure> {
        if self.settings().untrusted.is_none() {
            return Ok(Some(Access { environment: true, lender: None }));
        }
        let grants = self.auth().store.grants(&self.auth().account)?;
        Ok(grants.into_iter().find(|it| it.grant == *wanted).map(|it| it.access))
    }

    /// Records that a bundle's own login lets it send `handle` to the audiences it declares now,
    /// and to no others.
    pub(super) fn grant_login(&self, contents: &mut Contents, handle: &str) {
        if self.settings().untrusted.is_none() {
            return;
        }
        let wanted = self.wanted_grants();
        contents.grants.retain(|it| it.grant.handle != handle || wanted.contains(&it.grant));
        for grant in wanted.into_iter().filter(|grant| grant.handle == handle) {
            if !contents.grants.iter().any(|it| it.grant == grant) {
                contents.grants.push(Granted { grant, access: Access::default() });
            }
        }
    }
}
