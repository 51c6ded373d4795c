//! `capsmith-run test`: runs a package's cases on every backend, and reports each difference.

mod backend;
mod compare;
mod report;
mod request;
mod script;
mod server;
mod suite;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use capsmith::{Declaration, Failure};

use backend::Backend;
use report::{Report, Verdict};
use script::Script;
use server::Server;
use suite::Test;

#[derive(clap::Args)]
pub struct Options {
    /// The folder of case files
    cases: PathBuf,
    /// The package's binary, to run as a command and as an MCP server
    #[arg(long, value_name = "BINARY", required_unless_present = "bundles")]
    native: Option<PathBuf>,
    /// Bundles to run under IronClaw's rules
    #[arg(value_name = "BUNDLE")]
    bundles: Vec<PathBuf>,
    /// Fail if a tool has no case
    #[arg(long)]
    every_tool: bool,
}

pub fn run(options: &Options) -> Result<ExitCode, Failure> {
    let report = test(options)?;
    let _ = std::io::stdout().write_all(capsmith_cli::printable(&report.to_string()).as_bytes());
    Ok(if report.passed(options.every_tool) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn test(options: &Options) -> Result<Report, Failure> {
    let mut backends = Vec::new();
    if let Some(binary) = &options.native {
        backends.extend(Backend::native(binary)?);
    }
    for bundle in &options.bundles {
        backends.push(Backend::bundle(bundle)?);
    }
    let declaration = backends[0].declaration.clone();
    let tests = suite::load(&options.cases, &declaration)?;

    let verdicts = std::thread::scope(|scope| {
        let start = |backend| scope.spawn(|| verdicts(backend, &tests));
        let running: Vec<_> = backends.into_iter().map(start).collect();
        let finished =
            running.into_iter().map(|it| it.join().expect("a backend's thread panicked"));
        finished.collect::<Result<_, _>>()
    })?;
    let untested = untested(&declaration, &tests);
    Ok(Report { titles: tests.into_iter().map(|test| test.title).collect(), verdicts, untested })
}

/// The backend's name, and its verdict on each test.
fn verdicts(mut backend: Backend, tests: &[Test]) -> Result<(String, Vec<Verdict>), Failure> {
    let server = Server::start().map_err(|error| broken("start a loopback server", error))?;
    let verdicts = tests.iter().map(|test| {
        let Some(tool) = backend.declaration.tool(&test.case.tool).cloned() else {
            return Verdict::Failed(format!("it has no tool `{}`", test.case.tool));
        };
        let (outcome, script) = server
            .playing(Script::new(test, &tool), || backend.call(&tool, &test.case, &server.route()));
        let Some(outcome) = outcome else { return Verdict::Skipped };
        // A wrong request makes the outcome wrong too, so it is the one to report.
        let checked = script.finish(&outcome).and_then(|()| compare::outcome(test, &outcome));
        checked.map_or_else(Verdict::Failed, |()| Verdict::Passed)
    });
    let verdicts = verdicts.collect();
    Ok((backend.name, verdicts))
}

fn untested(declaration: &Declaration, tests: &[Test]) -> Vec<String> {
    let names = declaration.tools.iter().map(|tool| tool.name.clone());
    names.filter(|name| tests.iter().all(|test| test.case.tool != *name)).collect()
}

/// The runner itself could not go on.
fn broken(task: impl std::fmt::Display, error: impl std::fmt::Display) -> Failure {
    Failure::operation("cannot_test", format!("cannot {task}: {error}"))
}
