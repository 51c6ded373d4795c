//! The ways to call a tool, and the checks that come before one runs.

use std::sync::{Arc, OnceLock};

use capsmith::declaration::{Effect, Permission, Tool};
use capsmith::{Capability, Declaration, Failure, FailureKind, Package};
use tokio_util::sync::CancellationToken;

use crate::call::{self, Call};
use crate::egress::Network;
use crate::{HostBuilder, Limits, auth, runtime};

/// Runs the tools of one package. Clones share connections, sign-ins and the rate limit, and
/// calls may run side by side.
#[derive(Clone)]
pub struct Host(Arc<Shared>);

struct Shared {
    settings: HostBuilder,
    network: OnceLock<Result<Network, Failure>>,
    auth: OnceLock<auth::State>,
}

impl Host {
    /// A host with no approver, set up by the environment.
    pub fn new(package: impl Package) -> Self {
        Self::builder(package).build()
    }

    pub fn builder(package: impl Package) -> HostBuilder {
        HostBuilder::new(package)
    }

    pub(crate) fn from_settings(settings: HostBuilder) -> Self {
        Self(Arc::new(Shared { settings, network: OnceLock::new(), auth: OnceLock::new() }))
    }

    pub fn declaration(&self) -> &Declaration {
        self.settings().declaration()
    }

    pub fn limits(&self) -> &Limits {
        &self.settings().limits
    }

    /// Calls a tool with its generated types, and blocks until it is done.
    pub fn call<T: Capability>(&self, input: T::Input) -> Result<T::Output, Failure> {
        self.call_typed::<T>(&input, None)
    }

    /// Like [`Self::call`], from any async runtime. Dropping the future cancels the call.
    pub async fn call_async<T: Capability>(&self, input: T::Input) -> Result<T::Output, Failure> {
        let (host, cancel) = (self.clone(), CancellationToken::new());
        let _on_drop = cancel.clone().drop_guard();
        runtime::in_background(move || host.call_typed::<T>(&input, Some(&cancel))).await
    }

    /// Calls the tool `name`, such as `add_note`, and blocks until it is done. The params and
    /// the result are JSON.
    pub fn call_json(&self, name: &str, params: &str) -> Result<String, Failure> {
        self.run(name, params, None).map(call::Outcome::into_json)
    }

    /// Like [`Self::call_json`]. Cancelling abandons the request or wait under way, and refuses
    /// every later request.
    pub fn call_json_cancellable(
        &self,
        name: &str,
        params: &str,
        cancel: &CancellationToken,
    ) -> Result<String, Failure> {
        self.run(name, params, Some(cancel)).map(call::Outcome::into_json)
    }

    fn call_typed<T: Capability>(
        &self,
        input: &T::Input,
        cancel: Option<&CancellationToken>,
    ) -> Result<T::Output, Failure> {
        let broken = |error: serde_json::Error| {
            Failure::new(FailureKind::Executor, "serialization_failed", error.to_string())
        };
        match self.run(T::NAME, &serde_json::to_string(input).map_err(broken)?, cancel)? {
            call::Outcome::Result(json) => serde_json::from_str(&json).map_err(broken),
            call::Outcome::HeldWrite(write) => Err(call::stopped_before(&write)),
        }
    }

    fn run(
        &self,
        name: &str,
        params: &str,
        cancel: Option<&CancellationToken>,
    ) -> Result<call::Outcome, Failure> {
        let Declaration { id, tools, .. } = self.declaration();
        let index = tools
            .iter()
            .position(|tool| tool.name == name)
            .ok_or_else(|| Failure::input("unknown_tool", format!("{id} has no tool `{name}`")))?;
        let tool = &tools[index];
        let _span = tracing::info_span!("call", tool = %tool.id).entered();
        self.limits().check_params(params)?;
        self.check_permission(tool, params)?;
        if cancel.is_some_and(CancellationToken::is_cancelled) {
            return Err(runtime::cancelled());
        }
        let cancel = cancel.filter(|_| tool.has(Effect::Network)).cloned();
        Call::new(self.clone(), index, cancel).run(params)
    }

    fn check_permission(&self, tool: &Tool, params: &str) -> Result<(), Failure> {
        let refuse = |code, why| Err(Failure::operation(code, format!("{} {why}", tool.id)));
        match (tool.default_permission, &self.settings().approver) {
            (Permission::Deny, _) => refuse("permission_denied", "is denied by its manifest"),
            (Permission::Allow, _) if !tool.effects.iter().any(|it| it.needs_approval()) => Ok(()),
            (_, Some(approve)) if approve(tool, params) => Ok(()),
            (_, Some(_)) => refuse("permission_denied", "was refused by the approver"),
            (_, None) => refuse("approval_required", "needs consent: give the host an approver"),
        }
    }

    pub(crate) fn settings(&self) -> &HostBuilder {
        &self.0.settings
    }

    pub(crate) fn network(&self) -> Result<&Network, Failure> {
        self.0.network.get_or_init(|| Network::new(self.settings())).as_ref().map_err(Clone::clone)
    }

    pub(crate) fn auth(&self) -> &auth::State {
        self.0.auth.get_or_init(|| auth::State::new(self.settings()))
    }
}
