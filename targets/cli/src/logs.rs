//! Shows the host's `tracing` events on stderr.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::io::{self, Write};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

use crate::terminal::printable;

/// Logs warnings and panics; if `verbose`, also each call and request.
///
/// Only capsmith's own events are shown: an HTTP library's may hold a secret.
pub fn init_logs(verbose: bool) {
    let level = if verbose { Level::DEBUG } else { Level::WARN };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(|| Printable)
        .with_ansi(false)
        .with_target(false)
        .with_span_events(if verbose { FmtSpan::CLOSE } else { FmtSpan::NONE });
    let ours = Targets::new().with_target("capsmith", level);
    // A program that has set up its own subscriber keeps it.
    let _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
    // A handler's panic can quote the document that caused it.
    std::panic::set_hook(Box::new(|panic| {
        let _ = writeln!(Printable, "{panic}");
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            let _ = write!(Printable, "{backtrace}");
        }
    }));
}

/// Stderr without control characters, since a tool words its own log lines.
struct Printable;

impl Write for Printable {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        // A closed stderr is no reason to stop a call.
        let _ = io::stderr().write_all(printable(&String::from_utf8_lossy(line)).as_bytes());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
