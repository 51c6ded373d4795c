//! One call of a tool.

use std::path::PathBuf;

use capsmith::Failure;
use capsmith_native::HostBuilder;

use crate::case::Recorder;
use crate::output;
use crate::params::Given;

// How to make a call. These flags work before the tool's name as well as after it.
#[derive(clap::Args, Default, PartialEq)]
pub struct Mode {
    /// Perform reads, but print the first write instead of sending it
    #[arg(long)]
    pub dry_run: bool,
    /// Add this call to a file of test cases
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

impl Mode {
    pub fn or(self, other: Self) -> Self {
        Self { dry_run: self.dry_run || other.dry_run, record: self.record.or(other.record) }
    }
}

pub struct Call {
    pub tool: String,
    pub params: Given,
    pub mode: Mode,
}

impl Call {
    pub fn run(self, host: HostBuilder) -> Result<(), Failure> {
        let params = self.params.into_json()?;
        let host = host.dry_run(self.mode.dry_run);
        let Some(file) = self.mode.record else {
            return output::result(&host.build().call_json(&self.tool, &params)?);
        };
        let (outcome, saved) = Recorder::open(&file)?.call(host, &self.tool, &params);
        outcome.and_then(|result| output::result(&result)).inspect_err(|_| {
            if let Err(unsaved) = &saved {
                output::note(unsaved.message());
            }
        })?;
        saved
    }
}
