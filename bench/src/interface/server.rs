//! An MCP server in a process of its own, and a client of it.

use std::io::{self, BufRead, BufReader};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use capsmith_mcp::client::Client;
use serde_json::Value;

use super::Interface;
use super::http::Connections;
use crate::measure;

#[derive(Clone, Copy, PartialEq)]
pub enum Wire {
    Pipes,
    /// What Node gives a child as its standard streams.
    Sockets,
    Http,
}

pub struct Server {
    pub client: Client,
    pub process: Process,
}

/// Stopped when dropped.
pub struct Process(Child);

impl Process {
    pub fn id(&self) -> u32 {
        self.0.id()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Server {
    /// Starts a capsmith command's verb `mcp`.
    pub fn mcp(mut command: Command, wire: Wire) -> Result<Self> {
        command.arg("mcp");
        Self::start(command, wire)
    }

    pub fn start(mut command: Command, wire: Wire) -> Result<Self> {
        let (process, client) = match wire {
            Wire::Pipes => {
                let ((input, requests), (replies, output)) = (io::pipe()?, io::pipe()?);
                let process = spawn_on(command, input.into(), output.into())?;
                (process, Client::over((BufReader::new(replies), requests)))
            }
            Wire::Sockets => {
                let ((input, requests), (replies, output)) =
                    (UnixStream::pair()?, UnixStream::pair()?);
                let process = spawn_on(command, input.into(), output.into())?;
                (process, Client::over((BufReader::new(replies), requests)))
            }
            Wire::Http => {
                let mut process =
                    Process(command.args(["--http", "0"]).stderr(Stdio::piped()).spawn()?);
                let mut log = BufReader::new(process.0.stderr.take().expect("piped")).lines();
                let said = log.next().context("the server did not start")??;
                let address = said.strip_prefix("listening on http://").context(said.clone())?;
                thread::spawn(|| log.map_while(Result::ok).for_each(|line| eprintln!("{line}")));
                (process, Client::over(Connections::to(address.trim_end_matches("/mcp").parse()?)))
            }
        };
        Ok(Self { client: client?, process })
    }
}

/// Consumes the command, which holds the server's ends: if it dies, the client must see them close.
fn spawn_on(mut command: Command, input: OwnedFd, output: OwnedFd) -> Result<Process> {
    Ok(Process(command.stdin(input).stdout(output).spawn()?))
}

impl Interface for Server {
    fn call(&mut self, tool: &str, params: &Value) -> Result<Value> {
        Ok(self.client.call(tool, params)?)
    }

    fn cpu(&self) -> Result<Duration> {
        measure::process_cpu(self.process.id())
    }
}
