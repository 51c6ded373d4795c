//! WASI with nothing in it: no files, variables, arguments or sockets, and stdio discarded.

use wasmtime::component::{HasSelf, Linker, Resource, ResourceTable};
use wasmtime_wasi::clocks::WasiClocksView;
use wasmtime_wasi::p2::DynPollable;
use wasmtime_wasi::p2::bindings::clocks::monotonic_clock::{self, Duration, Instant};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::imports::Call;

/// Handles are the host's memory, which the guest's own limit does not count.
const MOST_HANDLES: usize = 10_000;

pub struct Wasi {
    context: WasiCtx,
    handles: ResourceTable,
}

impl Wasi {
    pub fn empty() -> Self {
        let context = WasiCtx::builder().allow_tcp(false).allow_udp(false).build();
        let mut handles = ResourceTable::new();
        handles.set_max_capacity(MOST_HANDLES);
        Self { context, handles }
    }
}

pub fn link(linker: &mut Linker<Call>) -> wasmtime::Result<()> {
    wasmtime_wasi::p2::add_to_linker_sync(linker)?;
    monotonic_clock::add_to_linker::<_, HasSelf<_>>(linker.allow_shadowing(true), |call| call)
}

impl WasiView for Call {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi.context, table: &mut self.wasi.handles }
    }
}

/// A sleeping guest burns no fuel and cannot be interrupted, so no timer outlasts the call.
impl monotonic_clock::Host for Call {
    fn now(&mut self) -> wasmtime::Result<Instant> {
        self.clocks().now()
    }

    fn resolution(&mut self) -> wasmtime::Result<Duration> {
        self.clocks().resolution()
    }

    fn subscribe_instant(&mut self, when: Instant) -> wasmtime::Result<Resource<DynPollable>> {
        let now = self.now()?;
        self.subscribe_duration(when.saturating_sub(now))
    }

    fn subscribe_duration(&mut self, wait: Duration) -> wasmtime::Result<Resource<DynPollable>> {
        let left = self.time_left()?.as_nanos().try_into().unwrap_or(Duration::MAX);
        self.clocks().subscribe_duration(wait.min(left))
    }
}
