//! From starting a program to its first result.

use std::time::Instant;

use anyhow::{Result, ensure};

use super::draw::{self, draw};
use crate::document::Document;
use crate::interface::{EachTime, Interface, Server, Wire};
use crate::measure::Cost;
use crate::report::{Targets, millis, row, table};
use crate::stage::{Stage, bundle};
use crate::workloads::INSERT_TEXT;

type Call<'a> = &'a dyn Fn(&mut dyn Interface) -> Result<Cost>;

const RUNS: usize = 51;

pub fn run(stage: &Stage, targets: &mut Targets) -> Result<()> {
    table("Start to result, ms", &["Program", "Wall", "CPU"]);
    let show = |name: &str, cost: Cost| row(name, [cost.wall, cost.cpu].map(millis));
    let document = Document::prose(stage, 10);
    let drawing: Call = &|it| Ok(it.timed(draw)?.1);
    let inserting: Call = &|it| INSERT_TEXT.time(&document, it);

    let command = Cost::median(RUNS, || drawing(&mut EachTime(|| stage.native("ascii-renderer"))))?;
    targets.at_most("A native command, start to result, ms", command.wall * 1e3, [5.0, 2.0]);
    show("`ascii-renderer draw`", command);
    let command = Cost::median(RUNS, || inserting(&mut EachTime(|| stage.native("google-docs"))))?;
    show("`google-docs insert-text`", command);

    let ours = || Server::mcp(stage.native("ascii-renderer")?, Wire::Pipes);
    show("`ascii-renderer mcp`", first_result(ours, drawing)?);
    show("stock rmcp", first_result(|| draw::stock(stage, Wire::Pipes), drawing)?);
    let ours = || Server::mcp(stage.native("google-docs")?, Wire::Pipes);
    show("`google-docs mcp`", first_result(ours, inserting)?);

    let mut bundles = vec![
        ("ascii-renderer", bundle("ascii-renderer", "0.4")?, drawing),
        ("google-docs", bundle("google-docs", "0.4")?, inserting),
    ];
    bundles.extend(stage.peer.clone().map(|peer| ("the peer", peer, inserting)));
    for (name, bundle, call) in bundles {
        let cache = tempfile::tempdir()?;
        let mut sandbox = EachTime(|| {
            let mut command = stage.sandbox(&[], &bundle)?;
            command.env("CAPSMITH_CACHE", cache.path());
            Ok(command)
        });
        show(&format!("sandbox, {name}, first start"), call(&mut sandbox)?);
        ensure!(cache.path().read_dir()?.count() > 0, "the sandbox cached nothing");
        show(&format!("sandbox, {name}, later"), Cost::median(RUNS, || call(&mut sandbox))?);
    }
    Ok(())
}

fn first_result(start: impl Fn() -> Result<Server>, call: Call) -> Result<Cost> {
    Cost::median(RUNS, || {
        let started = Instant::now();
        let mut server = start()?;
        let wall = started.elapsed().as_secs_f64() + call(&mut server)?.wall;
        Ok(Cost { wall, cpu: server.cpu()?.as_secs_f64() })
    })
}
