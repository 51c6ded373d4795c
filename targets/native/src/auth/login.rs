//! What a package can sign in to; pasted keys; signing out.

use capsmith::Failure;
use capsmith::declaration::{ApiKey, ApiKeyField, Credential, Recipe};

use super::Kept;
use crate::Host;
use crate::redact::Redactor;
use crate::secret::Secret;

/// One way in which a package signs in.
#[derive(Debug, Clone, PartialEq)]
pub struct Login {
    pub vendor: String,
    pub recipe: Recipe,
}

/// What [`Host::logout`] did.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Logout {
    /// Whether anything was stored.
    pub removed: bool,
    /// Why a sign-in that is gone from here may still be valid at its service.
    pub warnings: Vec<String>,
}

impl Host {
    /// The manifest's recipes, and a key to paste for each credential that has none.
    pub fn logins(&self) -> Vec<Login> {
        let mut recipes = self.declaration().auth.clone();
        for Credential { handle, vendor, .. } in self.credentials() {
            let vendor = vendor.as_ref().unwrap_or(handle);
            if self.declaration().auth.contains_key(vendor) {
                continue;
            }
            let (display_name, fields) = (vendor.clone(), Vec::new());
            let blank = ApiKey { display_name, instructions: None, setup_url: None, fields };
            let field = ApiKeyField { handle: handle.clone(), label: handle.clone(), secret: true };
            if let Recipe::ApiKey(key) =
                recipes.entry(vendor.clone()).or_insert(Recipe::ApiKey(blank))
                && !key.fields.contains(&field)
            {
                key.fields.push(field);
            }
        }
        recipes.into_iter().map(|(vendor, recipe)| Login { vendor, recipe }).collect()
    }

    /// Stores a pasted secret, such as an API key, under `handle`.
    pub fn store_key(&self, handle: &str, value: impl AsRef<str>) -> Result<Kept, Failure> {
        let invalid = |why| Failure::input("invalid_key", format!("`{handle}` {why}"));
        let is_field = |login: &Login| matches!(&login.recipe, Recipe::ApiKey(key) if key.fields.iter().any(|it| it.handle == handle));
        if !self.credentials().any(|it| it.handle == handle) && !self.logins().iter().any(is_field)
        {
            return Err(invalid("is not a secret of this package"));
        }
        let key = Secret::pasted(value.as_ref()).ok_or_else(|| invalid("is empty"))?;
        let stored = self.auth().store.update(&self.auth().account, |contents| {
            contents.secrets.keys.insert(handle.to_owned(), key);
            self.grant_login(contents, handle);
            Ok(())
        });
        Ok(stored?.1)
    }

    /// Removes the package's sign-ins, keys and grants, and revokes tokens where a recipe says how.
    pub fn logout(&self) -> Result<Logout, Failure> {
        let state = self.auth();
        let sessions = state.store.secrets(&state.account).unwrap_or_default().sessions;
        let removed = state.store.erase(&state.account)?;
        let warnings = sessions.values().filter_map(|session| {
            let why = session.revoke(self).err()?;
            Some(format!("{} was not told: {}", session.recipe.display_name, why.message()))
        });
        Ok(Logout { removed, warnings: warnings.collect() })
    }

    /// Whether a request would carry the secret `handle` now.
    pub fn has_secret(&self, handle: &str) -> bool {
        let mut named = self.credentials().filter(|it| it.handle == handle);
        named.any(|credential| super::available(self, None, credential).is_some())
    }

    /// `text` without the secrets that this package's requests would carry now.
    pub fn redact(&self, text: impl Into<String>) -> String {
        let mut redactor = Redactor::default();
        for secret in self.credentials().filter_map(|it| super::available(self, None, it)) {
            redactor.learn("", secret.expose());
        }
        redactor.text(text.into())
    }

    pub(super) fn credentials(&self) -> impl Iterator<Item = &Credential> {
        self.declaration().tools.iter().flat_map(|tool| &tool.credentials)
    }
}
