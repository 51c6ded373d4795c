//! A bundle as a [`Package`].

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use capsmith::declaration::Tool;
use capsmith::{Declaration, Failure, FailureKind, Package, SharedEffects, input};
use capsmith_native::{Host, HostBuilder};
use jsonschema::Validator;

use crate::guest::Guest;
use crate::{Bundle, Limits, Usage, cache};

/// Told what each call used, whether or not it succeeded.
pub type Meter = Arc<dyn Fn(Usage) + Send + Sync>;

/// How to run a bundle.
#[derive(Clone)]
pub struct Options {
    pub limits: Limits,
    /// Where compiled code is kept: by default `CAPSMITH_CACHE`, or else the user's cache folder.
    pub cache: Option<PathBuf>,
    pub meter: Option<Meter>,
}

impl Default for Options {
    fn default() -> Self {
        Self { limits: Limits::default(), cache: cache::default_folder(), meter: None }
    }
}

/// A bundle whose tools run in a fresh WASM instance for each call.
///
/// Nothing is compiled before it is needed: the component at the first valid call, and a tool's
/// validator at that tool's first call. Calls block, so keep them off an async runtime's workers.
/// Clones share what has been compiled.
#[derive(Clone)]
pub struct Sandbox(Arc<Shared>);

struct Shared {
    bundle: Bundle,
    options: Options,
    guest: OnceLock<Result<Guest, Failure>>,
    validators: HashMap<String, OnceLock<Result<Validator, Failure>>>,
}

impl Sandbox {
    /// A host for `bundle` that gives it only the secrets granted to that very bundle.
    pub fn host(bundle: Bundle, options: Options) -> HostBuilder {
        Self::new(bundle, options).another_host()
    }

    /// Like [`Self::host`], but sharing the code that this sandbox has compiled.
    pub(crate) fn another_host(&self) -> HostBuilder {
        // A reply is copied whole into the guest, so a larger one could only crash it.
        let reply_bytes = self.0.options.limits.memory_bytes;
        Host::builder(self.clone())
            .untrusted(self.0.bundle.identity())
            .limits(capsmith_native::Limits { reply_bytes, ..Default::default() })
    }

    /// The bare package. A host built on it trusts it with secrets; prefer [`Self::host`].
    pub fn new(bundle: Bundle, options: Options) -> Self {
        let tools = bundle.declaration.tools.iter();
        let validators = tools.map(|tool| (tool.id.clone(), OnceLock::new())).collect();
        Self(Arc::new(Shared { bundle, options, guest: OnceLock::new(), validators }))
    }
}

impl Shared {
    fn validator(&self, tool: &Tool) -> Result<&Validator, Failure> {
        let id = &tool.id;
        let slot = self.validators.get(id).ok_or_else(|| {
            Failure::input("unknown_tool", format!("the bundle has no tool `{id}`"))
        })?;
        once(slot, || {
            jsonschema::validator_for(&tool.input_schema).map_err(|error| {
                let message = format!("the input schema of `{id}` cannot be used: {error}");
                Failure::new(FailureKind::Executor, "invalid_schema", message)
            })
        })
    }

    fn guest(&self) -> Result<&Guest, Failure> {
        once(&self.guest, || {
            Guest::link(&self.bundle.component, self.options.cache.as_deref()).map_err(|error| {
                let message = format!("the bundle's component cannot be loaded: {error:#}");
                Failure::new(FailureKind::Executor, "invalid_component", message)
            })
        })
    }
}

impl Package for Sandbox {
    fn declaration(&self) -> &Declaration {
        &self.0.bundle.declaration
    }

    fn call(&self, tool: &Tool, params: &str, effects: SharedEffects) -> Result<String, Failure> {
        let Options { limits, meter, .. } = &self.0.options;
        let mut usage = Usage::default();
        let result = self.0.validator(tool).and_then(|rules| {
            let params = input::accept(params, rules, self.declaration().lenient)?;
            self.0.guest()?.call(&tool.id, &params, effects, *limits, &mut usage)
        });
        if let Some(meter) = meter {
            meter(usage);
        }
        result
    }
}

fn once<T>(
    slot: &OnceLock<Result<T, Failure>>,
    make: impl FnOnce() -> Result<T, Failure>,
) -> Result<&T, Failure> {
    slot.get_or_init(make).as_ref().map_err(Failure::clone)
}
