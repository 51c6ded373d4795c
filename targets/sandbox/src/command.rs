//! `capsmith-run`: its own flags and verbs. Whatever follows a bundle goes to `capsmith-cli`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use capsmith::Failure;
use capsmith_native::HostBuilder;
use clap::{Args, Parser, Subcommand};

use crate::{Bundle, Limits, Meter, Options, Sandbox, cases};

/// Runs an IronClaw bundle, a zip file or a folder, in a sandbox
#[derive(Parser)]
#[command(
    name = "capsmith-run",
    version,
    override_usage = "capsmith-run [OPTIONS] <BUNDLE> <TOOL or VERB> [ARGS]...\n       \
                      capsmith-run [OPTIONS] <COMMAND>",
    after_help = "`capsmith-run BUNDLE tools` shows what a bundle may do, without running it.\n\
                  `capsmith-run BUNDLE --help` lists its tools and verbs."
)]
struct Command {
    #[command(flatten)]
    flags: Flags,
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// Serve several bundles as one MCP server
    Mcp {
        #[arg(required = true, value_name = "BUNDLE")]
        bundles: Vec<PathBuf>,
        #[command(flatten)]
        options: capsmith_mcp::Options,
    },
    /// Run a package's test cases on its binary and its bundles
    Test(cases::Options),
    #[command(external_subcommand)]
    Bundle(Vec<OsString>),
}

#[derive(Args)]
struct Flags {
    /// Print each call's fuel and memory on stderr, as JSON
    #[arg(long)]
    stats: bool,
    /// Also apply IronClaw's own HTTP rules, to find what would fail there
    #[arg(long)]
    strict_ironclaw: bool,
    /// The memory that a call may use, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Limits::IRONCLAW.memory_bytes >> 20)]
    memory: usize,
    /// The fuel that a call may use; one unit is about one instruction
    #[arg(long, value_name = "UNITS", default_value_t = Limits::IRONCLAW.fuel)]
    fuel: u64,
    /// The time that a call may take
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::IRONCLAW.time.as_secs())]
    timeout: u64,
}

impl Flags {
    fn host(&self, path: &Path) -> Result<HostBuilder, Failure> {
        let bundle = Bundle::open(path)
            .map_err(|refused| Failure::input("invalid_bundle", refused.to_string()))?;
        let limits = Limits {
            memory_bytes: self.memory.saturating_mul(1 << 20),
            fuel: self.fuel,
            time: Duration::from_secs(self.timeout),
        };
        let print: Meter = Arc::new(|usage| eprintln!("{}", serde_json::json!(usage)));
        let options = Options { limits, meter: self.stats.then_some(print), ..Options::default() };
        let host = Sandbox::host(bundle, options).program(program(path));
        Ok(host.strict_ironclaw(self.strict_ironclaw))
    }
}

/// The whole of the `capsmith-run` program.
pub fn main() -> ExitCode {
    match Command::try_parse() {
        Ok(command) => run(command).unwrap_or_else(|failure| capsmith_cli::fail(&failure)),
        Err(error) => capsmith_cli::usage(error),
    }
}

fn run(Command { flags, verb }: Command) -> Result<ExitCode, Failure> {
    match verb {
        Verb::Bundle(mut arguments) => {
            let path = PathBuf::from(arguments.remove(0));
            Ok(capsmith_cli::run_bundle(&program(&path), arguments, flags.host(&path)?))
        }
        Verb::Test(_) if env::args_os().nth(1).is_some_and(|first| first != "test") => {
            let message = "`test` takes no flags before it: cases run under IronClaw's own rules";
            Err(Failure::input("invalid_parameters", message))
        }
        Verb::Test(options) => cases::run(&options),
        Verb::Mcp { bundles, options } => {
            capsmith_cli::init_logs(false);
            // An MCP client does its own asking.
            let hosts =
                bundles.iter().map(|path| Ok(flags.host(path)?.approver(|_, _| true).build()));
            capsmith_mcp::run(hosts.collect::<Result<_, Failure>>()?, options)
                .map_err(|error| Failure::operation("mcp_failed", error.to_string()))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// What a user types to reach this bundle's verbs.
fn program(bundle: &Path) -> String {
    format!("capsmith-run {}", bundle.display())
}
