//! A component, linked once and instantiated for each call.

mod answer;
mod imports;
mod refusal;
mod wasi;
mod wit;

use std::path::Path;

use capsmith::{Failure, FailureKind, SharedEffects};
use serde_json::{Value, json};
use wasmtime::component::{ComponentExportIndex, InstancePre, Lift, Linker};
use wasmtime::error::Context as _;
use wasmtime::{Store, Trap, UpdateDeadline};

use crate::bundle::Component;
use crate::{Limits, Line, Usage, cache, engine};
use answer::Answer;
use imports::Call;

pub(crate) struct Guest {
    linked: InstancePre<Call>,
    execute: ComponentExportIndex,
    line: Line,
}

impl Guest {
    pub fn link(source: &Component, cache: Option<&Path>) -> wasmtime::Result<Self> {
        let engine = &engine::start()?;
        let compiled = cache::compile(engine, &source.bytes, cache)?;
        let execute = compiled
            .get_export_index(None, source.export.as_str())
            .and_then(|tool| compiled.get_export_index(Some(&tool), "execute"))
            .with_context(|| format!("`{}` has no function `execute`", source.export))?;
        let mut linker = Linker::new(engine);
        wasi::link(&mut linker)?;
        imports::link::<String>(&mut linker, "near:agent/host@0.3.0")?;
        imports::link::<wit::HttpFailure>(&mut linker, "near:agent/host@0.4.1")?;
        Ok(Self { linked: linker.instantiate_pre(&compiled)?, execute, line: source.line })
    }

    /// Runs a tool on valid params, and leaves in `usage` what that took.
    pub fn call(
        &self,
        tool_id: &str,
        params: &Value,
        effects: SharedEffects,
        limits: Limits,
        usage: &mut Usage,
    ) -> Result<String, Failure> {
        let context = json!({ "capability_id": tool_id }).to_string();
        let request = wit::Request { params: params.to_string(), context: Some(context) };

        let mut store = Store::new(self.linked.engine(), Call::new(effects, limits));
        store.limiter(|call| &mut call.memory);
        store.set_fuel(limits.fuel).expect("the engine counts fuel");
        store.set_epoch_deadline(1);
        store.epoch_deadline_callback(|store| {
            store.data().time_left().map(|_| UpdateDeadline::Continue(1))
        });
        let answer = match self.line {
            Line::V0_3 => self.execute::<wit::TextResponse>(&mut store, request),
            Line::V0_4 => self.execute::<wit::TypedResponse>(&mut store, request),
        };

        let fuel = limits.fuel - store.get_fuel().expect("the engine counts fuel");
        let call = store.into_data();
        *usage = Usage { fuel, memory_bytes: call.memory.used };
        match answer {
            Ok(Ok(output)) => answer::json(output),
            Ok(Err(failure)) => Err(answer::failure(failure, call.refusal.as_ref())),
            Err(error) => Err(stopped(&error, &call, limits)),
        }
    }

    fn execute<Response: Lift + Into<Answer> + 'static>(
        &self,
        store: &mut Store<Call>,
        request: wit::Request,
    ) -> wasmtime::Result<Answer> {
        let instance = self.linked.instantiate(&mut *store)?;
        let execute = instance.get_typed_func::<_, (Response,)>(&mut *store, self.execute)?;
        let (response,) = execute.call(&mut *store, (request,))?;
        // A sleep that the deadline cut short must not pass for one that was slept.
        store.data().time_left()?;
        Ok(response.into())
    }
}

/// Why a guest never answered.
fn stopped(error: &wasmtime::Error, call: &Call, limits: Limits) -> Failure {
    let Limits { memory_bytes, fuel, time } = limits;
    let (code, mut message) = match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => ("out_of_fuel", format!("the tool used up its {fuel} fuel")),
        Some(Trap::Interrupt) => ("timeout", format!("the tool did not finish within {time:?}")),
        _ if call.memory.overdrawn => {
            let mebibytes = memory_bytes as f64 / f64::from(1 << 20);
            ("out_of_memory", format!("the tool needs more than its {mebibytes} MiB of memory"))
        }
        _ => ("trap", format!("the tool crashed: {}", error.root_cause())),
    };
    if call.wrote {
        message.insert_str(0, "a write was sent and may have landed, so check before repeating; ");
    }
    Failure::new(FailureKind::Executor, code, message)
}
