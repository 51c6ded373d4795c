//! The command line of a capsmith package: a subcommand per tool and a flag per property, made
//! from the package's declaration.
//!
//! ```ignore
//! fn main() -> std::process::ExitCode {
//!     capsmith_cli::main(notes::package())
//! }
//! ```

mod call;
pub mod case;
mod command;
mod json;
mod layout;
mod logs;
mod names;
mod output;
mod params;
mod source;
mod terminal;
mod verbs;

use std::ffi::OsString;
use std::process::ExitCode;

use capsmith::Package;
use capsmith_native::{Host, HostBuilder};

use command::{Action, Program};
pub use json::Json;
pub use logs::init_logs;
pub use output::{fail, usage};
pub use terminal::printable;

/// Runs the process's arguments against a package that is linked into this program.
pub fn main(package: impl Package) -> ExitCode {
    let name = package.declaration().id.clone();
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    run(Program { name: &name, is_bundle: false }, &args, Host::builder(package))
}

/// Runs `args` against a sandboxed bundle, which also has the verb `grant`.
///
/// `program` is what the user typed before `args`, such as `capsmith-run notes.zip`.
pub fn run_bundle(program: &str, args: Vec<OsString>, host: HostBuilder) -> ExitCode {
    run(Program { name: program, is_bundle: true }, &args, host)
}

fn run(program: Program, args: &[OsString], host: HostBuilder) -> ExitCode {
    let (action, verbose) = match program.parse(host.declaration(), args) {
        Ok(parsed) => parsed,
        Err(error) => return usage(error),
    };
    init_logs(verbose);
    // Typing a command is consent, and an MCP client does its own asking.
    let host = host.program(program.name).approver(|_, _| true);
    let outcome = match action {
        Action::Call(call) => call.run(host),
        Action::Verb(verb) => verb.run(program, host.build()),
    };
    outcome.map_or_else(|failure| fail(&failure), |()| ExitCode::SUCCESS)
}
