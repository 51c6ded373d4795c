//! Everything that the command prints: JSON for a pipe, a layout for a terminal.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use capsmith::{Failure, FailureKind};
use clap::error::ErrorKind;

use crate::layout;
use crate::terminal::{DIM, RED, one_line, printable};

/// Prints a result, which is JSON.
pub fn result(json: &str) -> Result<(), Failure> {
    result_as(json, || layout::for_people(json))
}

/// Prints `json` to a pipe, or the styled text from `for_people` to a terminal.
pub fn result_as(json: &str, for_people: impl FnOnce() -> String) -> Result<(), Failure> {
    if io::stdout().is_terminal() {
        delivered(anstream::stdout().write_all(for_people().as_bytes()))
    } else {
        plain(format!("{json}\n").as_bytes())
    }
}

/// Prints `bytes` as they are.
pub fn plain(bytes: &[u8]) -> Result<(), Failure> {
    delivered(io::stdout().write_all(bytes))
}

fn delivered(written: io::Result<()>) -> Result<(), Failure> {
    match written.and_then(|()| io::stdout().flush()) {
        // A reader that has left, such as `head`, has all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::operation(
            "output_lost",
            format!("the work is done, but its result could not be printed: {error}"),
        )),
        _ => Ok(()),
    }
}

/// Tells the user something on stderr.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Prints a failure on stderr, and gives the exit code of its kind.
pub fn fail(failure: &Failure) -> ExitCode {
    let _ = if io::stderr().is_terminal() {
        let (message, code) = (printable(failure.message()), one_line(failure.code()));
        let kind = failure.kind();
        writeln!(anstream::stderr(), "{RED}error:{RED:#} {message} {DIM}({kind}/{code}){DIM:#}")
    } else {
        writeln!(io::stderr(), "{}", serde_json::to_string(failure).expect("a failure is JSON"))
    };
    ExitCode::from(match failure.kind() {
        FailureKind::OperationFailed => 1,
        FailureKind::Input => 2,
        FailureKind::AuthRequired => 3,
        FailureKind::NetworkDenied => 4,
        FailureKind::Client => 5,
        FailureKind::OutputTooLarge => 6,
        FailureKind::Executor => 7,
    })
}

/// Prints what clap stopped for: help or the version, or else a mistake, as an `input` failure.
pub fn usage(error: clap::Error) -> ExitCode {
    let code = match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            return delivered(error.print())
                .map_or_else(|lost| fail(&lost), |()| ExitCode::SUCCESS);
        }
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand if io::stderr().is_terminal() => {
            let _ = error.print();
            return ExitCode::from(2);
        }
        ErrorKind::InvalidSubcommand => "unknown_tool",
        _ => "invalid_parameters",
    };
    let report = error.render().to_string();
    let lines = report.trim_start_matches("error: ").lines().map(str::trim);
    let said =
        lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    let said: Vec<_> = said.filter(|line| !line.is_empty()).collect();
    let message = said.join("; ").replace(":; ", ": ");
    fail(&Failure::input(code, format!("{message}; see --help")))
}
