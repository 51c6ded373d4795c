//! The soak: each server takes mixed calls while the emulator fails, and is judged on the outcome.

mod round;

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use capsmith_mcp::client::Client;
use fastrand::Rng;

use self::round::{ROUND_CALLS, Round, Tally};
use crate::interface::{self, Server, Wire};
use crate::measure::resident_bytes;
use crate::report::{number, row, table};
use crate::stage::{Stage, bundle};

#[derive(clap::Args)]
pub struct Options {
    /// Calls to each server, rounded up to thousands
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(20_000..))]
    calls: u32,
    /// Fail if a server has not answered them all by then
    #[arg(long, default_value_t = 10)]
    minutes: u64,
    /// Picks the calls and the faults
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(stage: &Stage, options: &Options) -> Result<()> {
    let columns =
        "Server,Calls,Bad,Faults,Writes,Refused,Unsure,Of those landed,MB early,MB late,Seconds";
    table("Soak", &Vec::from_iter(columns.split(',')));
    let native = |wire| Server::mcp(stage.native("google-docs")?, wire);
    let soak = |name, server| soak(stage, options, name, server).context(name);
    soak("MCP, pipes", native(Wire::Pipes)?)?;
    soak("MCP, HTTP", native(Wire::Http)?)?;
    soak("sandbox 0.4", interface::sandboxed(stage, &bundle("google-docs", "0.4")?)?)
}

fn soak(stage: &Stage, options: &Options, name: &str, server: Server) -> Result<()> {
    let Server { mut client, process } = server;
    let (pid, started) = (process.id(), Instant::now());
    let (tally, memory) = thread::scope(|scope| {
        let (done, outcome) = mpsc::channel();
        scope.spawn(move || done.send(drive(stage, options, &mut client, pid)));
        let outcome = outcome.recv_timeout(Duration::from_secs(options.minutes * 60));
        // This also frees a driver that waits for a server that has hung.
        drop(process);
        outcome.map_err(|_| anyhow!("not done after {} minutes", options.minutes))?
    })?;

    // The first quarter fills pools and caches.
    let quarter = memory.len() / 4;
    let mean = |samples: &[u64]| samples.iter().sum::<u64>() as f64 / quarter as f64 / 1e6;
    let (early, late) =
        (mean(&memory[quarter..][..quarter]), mean(&memory[memory.len() - quarter..]));
    let Tally { calls, bad, faults, written, refused, unsure, unsure_landed } = tally;
    let counts =
        [calls, bad, faults, written, refused, unsure, unsure_landed].map(|n| n.to_string());
    row(name, counts.into_iter().chain([early, late, started.elapsed().as_secs_f64()].map(number)));
    ensure!(late <= early * 1.1, "its memory grew; bytes after each round: {memory:?}");
    Ok(())
}

/// Returns what happened, and the server's resident bytes after each round.
fn drive(
    stage: &Stage,
    options: &Options,
    client: &mut Client,
    pid: u32,
) -> Result<(Tally, Vec<u64>)> {
    let (mut rng, mut tally) = (Rng::with_seed(options.seed), Tally::default());
    let mut memory = Vec::new();
    for _ in 0..(options.calls as usize).div_ceil(ROUND_CALLS) {
        Round::new(&stage.google, &mut rng, &mut tally)?.play(client)?;
        memory.push(resident_bytes(pid)?);
    }
    Ok((tally, memory))
}
