//! A host's settings.

use std::ffi::OsString;
use std::path::PathBuf;

use capsmith::declaration::{Tool, secret_variable};
use capsmith::http::{Request, Response};
use capsmith::{Declaration, Failure, Package};

use crate::environment::{self, Environment};
use crate::{Host, Limits};

type Approver = dyn Fn(&Tool, &str) -> bool + Send + Sync;
type Observer = dyn Fn(&Request, &Result<Response, Failure>) + Send + Sync;

/// Sets up a [`Host`]. What is not set here comes from the environment.
#[must_use]
pub struct HostBuilder {
    pub(crate) package: Box<dyn Package>,
    pub(crate) approver: Option<Box<Approver>>,
    pub(crate) observer: Option<Box<Observer>>,
    pub(crate) dry_run: bool,
    pub(crate) strict_ironclaw: bool,
    pub(crate) untrusted: Option<String>,
    pub(crate) program: String,
    pub(crate) limits: Limits,
    pub(crate) environment: Environment,
    pub(crate) root_certificates: Vec<u8>,
}

impl HostBuilder {
    pub(crate) fn new(package: impl Package) -> Self {
        Self {
            program: package.declaration().id.clone(),
            package: Box::new(package),
            approver: None,
            observer: None,
            dry_run: false,
            strict_ironclaw: false,
            untrusted: None,
            limits: Limits::default(),
            environment: Environment::default(),
            root_certificates: Vec::new(),
        }
    }

    pub fn declaration(&self) -> &Declaration {
        self.package.declaration()
    }

    /// Decides each call that needs consent, given the tool and its params as the caller wrote
    /// them. Without an approver, such calls are refused.
    pub fn approver(
        mut self,
        approver: impl Fn(&Tool, &str) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.approver = Some(Box::new(approver));
        self
    }

    /// Shows each request and its outcome as the handler saw them, and so without secrets.
    pub fn observer(
        mut self,
        observer: impl Fn(&Request, &Result<Response, Failure>) + Send + Sync + 'static,
    ) -> Self {
        self.observer = Some(Box::new(observer));
        self
    }

    /// Sends GET and HEAD requests only. A call that comes to any other stops there, and its
    /// result is `{"dry_run": true, "request": {"method", "url", "headers", "body"}}`.
    pub fn dry_run(mut self, dry_run: bool) -> Self {
        self.dry_run = dry_run;
        self
    }

    /// Also applies IronClaw's rules for HTTP, so that what would fail there fails here.
    pub fn strict_ironclaw(mut self, strict: bool) -> Self {
        self.strict_ironclaw = strict;
        self
    }

    /// Gives the package only the secrets that the user granted to `identity`.
    ///
    /// The identity must be something that the package cannot choose, such as a digest of its files.
    pub fn untrusted(mut self, identity: impl Into<String>) -> Self {
        self.untrusted = Some(identity.into());
        self
    }

    /// What the user types before `login` or `grant`, for failures to name. The default is the
    /// package's id.
    pub fn program(mut self, program: impl Into<String>) -> Self {
        self.program = program.into();
        self
    }

    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Trusts these certificate authorities, in PEM, beside the system's.
    pub fn root_certificates(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.root_certificates = pem.into();
        self
    }

    /// Sets an environment variable for this host alone.
    pub fn env(mut self, name: impl Into<String>, value: impl Into<OsString>) -> Self {
        self.environment.overrides.insert(name.into(), value.into());
        self
    }

    /// Ignores the process's environment and the user's stored sign-ins.
    pub fn isolated(mut self) -> Self {
        self.environment.isolated = true;
        self
    }

    /// Supplies a secret, as `CAPSMITH_SECRET_<HANDLE>` does.
    pub fn secret(self, handle: &str, value: impl Into<String>) -> Self {
        self.env(secret_variable(handle), value.into())
    }

    /// Sets `CAPSMITH_ROUTE`: `api.example.com=http://127.0.0.1:8080`, or several with commas.
    pub fn route(self, routes: impl Into<String>) -> Self {
        self.env(environment::ROUTE, routes.into())
    }

    /// Sets `CAPSMITH_ALLOW_PRIVATE`: the hosts that may have private addresses, with commas.
    pub fn allow_private(self, hosts: impl Into<String>) -> Self {
        self.env(environment::ALLOW_PRIVATE, hosts.into())
    }

    /// Sets `CAPSMITH_HOME`: sign-ins and grants are kept in this folder, and not in the keyring.
    pub fn home(self, folder: impl Into<PathBuf>) -> Self {
        self.env(environment::HOME, folder.into())
    }

    /// Starts nothing and reads nothing: a bad setting fails the first request that needs it.
    pub fn build(self) -> Host {
        Host::from_settings(self)
    }
}
