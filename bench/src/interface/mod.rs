//! The ways to call a tool, behind one trait.

mod http;
mod server;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use capsmith::Compiled;
use capsmith_native::Host;
use serde_json::Value;

pub use self::server::{Server, Wire};
use crate::measure::{self, Cost};
use crate::stage::{Stage, bundle};

pub trait Interface {
    /// Any failure is an error.
    fn call(&mut self, tool: &str, params: &Value) -> Result<Value>;

    /// The CPU time that it has used so far, without the emulator's.
    fn cpu(&self) -> Result<Duration>;
}

impl dyn Interface + '_ {
    pub fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Cost)> {
        Cost::of(self, Self::cpu, work)
    }
}

pub type Named<'a> = (&'static str, Box<dyn Interface + 'a>);

/// Every interface of a package.
pub fn all<'a>(stage: &'a Stage, name: &'a str, package: Compiled) -> Result<Vec<Named<'a>>> {
    let served = |wire| Server::mcp(stage.native(name)?, wire).map(Box::new);
    Ok(vec![
        ("library", Box::new(stage.host(package))),
        ("command", Box::new(EachTime(move || stage.native(name)))),
        ("MCP, pipes", served(Wire::Pipes)?),
        ("MCP, sockets", served(Wire::Sockets)?),
        ("MCP, HTTP", served(Wire::Http)?),
        ("sandbox 0.4", Box::new(sandboxed(stage, &bundle(name, "0.4")?)?)),
        ("sandbox 0.3", Box::new(sandboxed(stage, &bundle(name, "0.3")?)?)),
    ])
}

/// A bundle as an MCP server, so that its start is paid once.
pub fn sandboxed(stage: &Stage, bundle: &Path) -> Result<Server> {
    Server::mcp(stage.sandbox(&[], bundle)?, Wire::Pipes)
}

impl Interface for Host {
    fn call(&mut self, tool: &str, params: &Value) -> Result<Value> {
        Ok(self.call_json(tool, &params.to_string())?.parse()?)
    }

    fn cpu(&self) -> Result<Duration> {
        measure::own_cpu()
    }
}

/// A command that is made and started for each call.
pub struct EachTime<F>(pub F);

impl<F: Fn() -> Result<Command>> Interface for EachTime<F> {
    fn call(&mut self, tool: &str, params: &Value) -> Result<Value> {
        let output = run(self.0()?, tool, params)?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        serde_json::from_slice(&output.stdout).context("the command printed no JSON")
    }

    fn cpu(&self) -> Result<Duration> {
        measure::children_cpu()
    }
}

/// Calls a tool as a command. Params go on stdin, since they can be too long for an argument.
pub fn run(mut command: Command, tool: &str, params: &Value) -> Result<Output> {
    command.args([tool, "--json", "-"]);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn()?;
    // If it has failed already, its output says why.
    let _ = child.stdin.take().expect("piped").write_all(params.to_string().as_bytes());
    Ok(child.wait_with_output()?)
}
