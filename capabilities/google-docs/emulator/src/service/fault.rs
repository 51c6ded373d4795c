//! Trouble on demand.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;

/// The calls that a fault waits for.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    #[default]
    Any,
    /// `documents.get`.
    Read,
    /// `documents.create` and `documents.batchUpdate`.
    Write,
}

/// Faults queue up. The first in the queue strikes the next call that it fits, once; calls that it
/// does not fit pass. The last three kinds do not queue: they hold until faults are cleared.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "fault", rename_all = "snake_case", deny_unknown_fields)]
pub enum Fault {
    /// Answers with this status and Google's body for it, and does nothing.
    Status {
        #[serde(default)]
        on: Call,
        code: u16,
    },
    /// A 429 with a `Retry-After` header.
    RetryAfter {
        #[serde(default)]
        on: Call,
        seconds: u32,
    },
    /// Applies the write, then answers with this status.
    StatusAfterWrite { code: u16 },
    /// Closes the connection and does nothing.
    DropBefore {
        #[serde(default)]
        on: Call,
    },
    /// Applies the write, then closes the connection.
    DropAfterWrite,
    /// Someone else applies this JSON array of requests just before the next `batchUpdate`.
    ConcurrentEdit { requests: Value },
    /// Lets a call through, so that the next fault strikes a later one.
    Pass {
        #[serde(default)]
        on: Call,
    },
    /// Any read with a `fields` mask gets a 400.
    RefuseMasks,
    /// Writes past this many in any minute get a 429. Google allows a user 60.
    WriteQuota { per_minute: usize },
    /// The API is not enabled for the caller's project: every call gets a 403.
    ServiceDisabled,
}

#[derive(Default)]
pub struct Faults {
    queue: VecDeque<Fault>,
    pub refuse_masks: bool,
    pub service_disabled: bool,
    write_quota: Option<usize>,
    recent_writes: VecDeque<Instant>,
}

impl Faults {
    pub fn inject(&mut self, fault: Fault) {
        match fault {
            Fault::RefuseMasks => self.refuse_masks = true,
            Fault::ServiceDisabled => self.service_disabled = true,
            Fault::WriteQuota { per_minute } => self.write_quota = Some(per_minute),
            _ => self.queue.push_back(fault),
        }
    }

    pub fn next(&mut self, call: Call, is_batch: bool) -> Option<Fault> {
        self.queue.pop_front_if(|fault| match fault {
            Fault::Status { on, .. }
            | Fault::RetryAfter { on, .. }
            | Fault::DropBefore { on }
            | Fault::Pass { on } => *on == Call::Any || *on == call,
            Fault::ConcurrentEdit { .. } => is_batch,
            _ => call == Call::Write,
        })
    }

    /// Counts a write against the quota, if there is room for it.
    pub fn admit_write(&mut self, now: Instant) -> bool {
        let Some(quota) = self.write_quota else { return true };
        let expired = |write: &mut Instant| now - *write >= Duration::from_secs(60);
        while self.recent_writes.pop_front_if(expired).is_some() {}
        let admitted = self.recent_writes.len() < quota;
        self.recent_writes.extend(admitted.then_some(now));
        admitted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quota_frees_up_a_minute_after_each_write() {
        let (mut faults, start) = (Faults::default(), Instant::now());
        faults.inject(Fault::WriteQuota { per_minute: 2 });
        let admitted =
            [0, 30, 59, 60, 61, 90].map(|s| faults.admit_write(start + Duration::from_secs(s)));
        assert_eq!(admitted, [true, true, false, true, false, true]);
    }
}
