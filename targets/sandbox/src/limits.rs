//! What one call may use, and what it used.

use std::time::Duration;

use serde::Serialize;
use wasmtime::ResourceLimiter;

/// What one call may use. The defaults are IronClaw's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// All of the guest's linear memories together.
    pub memory_bytes: usize,
    /// Roughly, WASM instructions.
    pub fuel: u64,
    /// Wall time, waiting included.
    pub time: Duration,
}

impl Limits {
    pub const IRONCLAW: Self =
        Self { memory_bytes: 10 << 20, fuel: 500_000_000, time: Duration::from_secs(60) };
}

impl Default for Limits {
    fn default() -> Self {
        Self::IRONCLAW
    }
}

/// What one call used, from instantiation to its answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Usage {
    pub fuel: u64,
    /// Linear memory never shrinks, so this is also the peak.
    pub memory_bytes: usize,
}

/// IronClaw's limit on core instances, on memories and on tables.
const MOST_OF_EACH: usize = 10;
const MOST_TABLE_ENTRIES: usize = 10_000;

/// Counts a guest's memories together. wasmtime's own limiter judges each one alone.
pub(crate) struct MemoryBudget {
    limit: usize,
    pub used: usize,
    /// Whether the guest asked for more than the limit, which explains a trap that follows.
    pub overdrawn: bool,
}

impl MemoryBudget {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0, overdrawn: false }
    }
}

impl ResourceLimiter for MemoryBudget {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|declared| desired > declared) {
            return Ok(false);
        }
        let total = self.used.saturating_add(desired - current);
        let fits = total <= self.limit;
        if fits {
            self.used = total;
        } else {
            self.overdrawn = true;
        }
        Ok(fits)
    }

    fn table_growing(
        &mut self,
        _: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(desired <= MOST_TABLE_ENTRIES)
    }

    fn instances(&self) -> usize {
        MOST_OF_EACH
    }

    fn tables(&self) -> usize {
        MOST_OF_EACH
    }

    fn memories(&self) -> usize {
        MOST_OF_EACH
    }
}
