//! What each interface adds to a tool that does next to nothing.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::interface::{self, Interface, Server, Wire};
use crate::measure::{Cost, resident_bytes};
use crate::report::{Targets, micros, number, row, table};
use crate::stage::{Stage, bundle, sibling};

const PACKAGE: &str = "ascii-renderer";
/// Calls that are sent before a reply is read.
const WINDOW: usize = 64;
const RUNS: usize = 9;

pub fn run(stage: &Stage, targets: &mut Targets) -> Result<()> {
    table("`draw`, one call at a time, µs", &["Interface", "Wall", "CPU"]);
    let mut interfaces = interface::all(stage, PACKAGE, ascii_renderer::package())?;
    interfaces.push(("stock rmcp, pipes", Box::new(stock(stage, Wire::Pipes)?)));
    for (name, mut interface) in interfaces {
        let calls = if name == "command" { 20 } else { 1000 };
        let cost = Cost::median(RUNS, || {
            Ok(interface.timed(|it| (0..calls).try_for_each(|_| draw(it)))?.1.per(calls))
        })?;
        row(name, [cost.wall, cost.cpu].map(micros));
    }

    table("`draw`, 64 calls at a time", &["Server", "CPU, µs a call", "Resident MB"]);
    for (name, wire) in [("pipes", Wire::Pipes), ("sockets", Wire::Sockets)] {
        let ours = pipelined(&format!("MCP, {name}"), Server::mcp(stage.native(PACKAGE)?, wire)?)?;
        let theirs = pipelined(&format!("stock rmcp, {name}"), stock(stage, wire)?)?;
        let figure = format!("Pipelined `draw` on {name}, times less CPU than stock rmcp");
        targets.at_least(&figure, theirs / ours, [5.0, 10.0]);
    }
    pipelined("MCP, HTTP", Server::mcp(stage.native(PACKAGE)?, Wire::Http)?)?;
    pipelined("sandbox 0.4", interface::sandboxed(stage, &bundle(PACKAGE, "0.4")?)?)?;
    Ok(())
}

pub fn stock(stage: &Stage, wire: Wire) -> Result<Server> {
    Server::start(stage.command(sibling("stock-rmcp")?), wire)
}

pub fn draw(interface: &mut (dyn Interface + '_)) -> Result<()> {
    check(&interface.call("draw", &json!({"subject": "cat"}))?)
}

fn check(drawing: &Value) -> Result<()> {
    ensure!(drawing["subject"] == "cat" && drawing["art"].is_string(), "not a cat: {drawing}");
    Ok(())
}

/// Prints a row, and returns the server's CPU time for one call.
fn pipelined(name: &str, mut server: Server) -> Result<f64> {
    const WINDOWS: usize = 100;
    let params = json!({"subject": "cat"});
    let window = |server: &mut Server| {
        let outcomes = server.client.call_together(&[("draw", &params); WINDOW])?;
        outcomes.into_iter().try_for_each(|outcome| check(&outcome?))
    };
    let cost = Cost::median(RUNS, || {
        let windows = |server: &mut Server| (0..WINDOWS).try_for_each(|_| window(server));
        Ok(Cost::of(&mut server, Server::cpu, windows)?.1.per(WINDOWS * WINDOW))
    })?;
    row(name, [micros(cost.cpu), number(resident_bytes(server.process.id())? as f64 / 1e6)]);
    Ok(cost.cpu)
}
