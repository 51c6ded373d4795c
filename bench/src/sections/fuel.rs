//! Fuel and memory in the sandbox, under IronClaw's limits and HTTP rules. Both repeat exactly.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use capsmith::Failure;
use serde::Deserialize;

use crate::document::{Document, LONGEST};
use crate::interface;
use crate::report::{Targets, number, row, table};
use crate::stage::{Stage, bundle};
use crate::workloads::{self, INSERT_TEXT, READ_CONTENT, Workload};

/// The guest of nearai/ironclaw 01ded0e, in IronClaw's own runtime. Its reply of 1,000 paragraphs
/// was 7% longer than the emulator's, so `--peer` gives the stricter ratio.
const IRONCLAW_READ: f64 = 84_816_400.0;
const IRONCLAW_INSERT: f64 = 50_912.0;

#[derive(Clone, Copy, Deserialize)]
struct Usage {
    fuel: f64,
    memory_bytes: f64,
}

/// What a call used, or the code of the limit that it met.
struct Outcome(Result<Usage, String>);

impl Outcome {
    fn fuel(&self) -> f64 {
        self.0.as_ref().map_or(f64::INFINITY, |usage| usage.fuel)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Ok(it) => write!(f, "{}, {:.1}", number(it.fuel), it.memory_bytes / f64::from(1 << 20)),
            Err(code) => write!(f, "`{code}`"),
        }
    }
}

pub fn run(stage: &Stage, targets: &mut Targets) -> Result<()> {
    let ours = bundle("google-docs", "0.4")?;
    let mut bundles = vec![("0.4", ours.clone()), ("0.3", bundle("google-docs", "0.3")?)];
    bundles.extend(stage.peer.clone().map(|peer| ("peer", peer)));
    let columns = Vec::from_iter(["Call"].into_iter().chain(bundles.iter().map(|it| it.0)));
    let compare = |name: &str, workload, document: &Document| {
        let outcomes = bundles.iter().map(|(_, bundle)| metered(bundle, workload, document));
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        row(name, outcomes.iter().map(Outcome::to_string));
        anyhow::Ok((outcomes[0].fuel().max(outcomes[1].fuel()), outcomes.get(2).map(Outcome::fuel)))
    };

    table("Fuel and MiB, side by side", &columns);
    let (fuel, peer) = compare("insert_text", &INSERT_TEXT, &Document::prose(stage, 10))?;
    let mut against = |name: &str, fuel: f64, recorded: f64, peer: Option<f64>, bounds| {
        let figure = |whose: &str| format!("{name}: times less fuel than {whose}");
        targets.at_least(
            &figure(&format!("IronClaw's {}", number(recorded))),
            recorded / fuel,
            bounds,
        );
        peer.into_iter().for_each(|it| targets.at_least(&figure("the peer"), it / fuel, bounds));
    };
    against("insert_text", fuel, IRONCLAW_INSERT, peer, [1.0, 2.0]);
    for paragraphs in [10, 100, 1000, LONGEST] {
        let name = format!("read_content, {paragraphs} paragraphs");
        let (fuel, peer) = compare(&name, &READ_CONTENT, &Document::prose(stage, paragraphs))?;
        if paragraphs == 1000 {
            against(&name, fuel, IRONCLAW_READ, peer, [4.0, 8.0]);
        }
    }
    for (name, capture) in Document::captures(stage)?.unwrap_or_default() {
        compare(&format!("read_content, {name}"), &READ_CONTENT, &capture)?;
    }

    let columns = ["Tool", "10 paragraphs", "3,400", "3,400 with three times the runs"];
    table("Fuel and MiB of each tool", &columns);
    let documents = [10, LONGEST].map(|paragraphs| Document::prose(stage, paragraphs));
    let marked_up = Document::with_triple_markup(stage);
    let mut misfits = [0; 3];
    for workload in &workloads::ALL {
        let outcomes = documents.iter().chain([&marked_up]).map(|it| metered(&ours, workload, it));
        let outcomes = outcomes.collect::<Result<Vec<_>>>()?;
        row(workload.name, outcomes.iter().map(Outcome::to_string));
        misfits.iter_mut().zip(outcomes).for_each(|(n, it)| *n += u8::from(it.0.is_err()));
    }
    let figure = "Every tool fits IronClaw's limits on the longest document: times the markup";
    let markup = match misfits {
        [0, 0, 0] => 3.0,
        [0, 0, _] => 1.0,
        _ => 0.0,
    };
    targets.at_least(figure, markup, [1.0, 3.0]);
    Ok(())
}

/// Only a limit is an outcome: any other failure, or a wrong result, is an error.
fn metered(bundle: &Path, workload: &Workload, document: &Document) -> Result<Outcome> {
    let usage = workload.run(document, |tool, params| {
        let command = document.stage.sandbox(&["--stats", "--strict-ironclaw"], bundle)?;
        let output = interface::run(command, tool, params)?;
        let log = String::from_utf8(output.stderr)?;
        let last_line = log.lines().last().unwrap_or_default();
        if !output.status.success() {
            bail!(serde_json::from_str::<Failure>(last_line).context(log.clone())?);
        }
        Ok((serde_json::from_slice(&output.stdout)?, serde_json::from_str(last_line)?))
    });
    let failure = usage.as_ref().err().and_then(|error| error.downcast_ref::<Failure>());
    match failure.map(Failure::code) {
        Some(code @ ("out_of_memory" | "out_of_fuel")) => Ok(Outcome(Err(code.to_owned()))),
        _ => Ok(Outcome(Ok(usage.with_context(|| bundle.display().to_string())?))),
    }
}
