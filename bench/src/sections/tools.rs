//! The CPU time of the Docs tools. Wall time would mostly be the emulator's.

use anyhow::{Context, Result};

use crate::document::{Document, LONGEST};
use crate::interface::{self, Named};
use crate::measure::Cost;
use crate::report::{self, Targets, millis, row};
use crate::stage::Stage;
use crate::workloads::{self, MANY_EDITS, ONE_WORD, READ_CONTENT, READ_MARKDOWN};

pub fn everywhere(stage: &Stage) -> Result<()> {
    let mut interfaces = interface::all(stage, "google-docs", google_docs::package())?;
    let columns = Vec::from_iter(["Tool"].into_iter().chain(interfaces.iter().map(|it| it.0)));
    for (paragraphs, runs) in [(10, 15), (LONGEST, 3)] {
        report::table(&format!("Docs tools on {paragraphs} paragraphs, CPU ms"), &columns);
        let documents =
            Vec::from_iter(interfaces.iter().map(|_| Document::prose(stage, paragraphs)));
        for workload in &workloads::ALL {
            let cell = |((name, it), document): (&mut Named, _)| {
                let cost = Cost::median(runs, || workload.time(document, it.as_mut()));
                Ok(millis(cost.context(*name)?.cpu))
            };
            let cells = interfaces.iter_mut().zip(&documents).map(cell);
            row(workload.name, cells.collect::<Result<Vec<_>>>()?);
        }
    }

    let Some(captures) = Document::captures(stage)? else { return Ok(()) };
    report::table(&format!("Reading all {} captures, CPU ms", captures.len()), &columns);
    for workload in [READ_CONTENT, READ_MARKDOWN] {
        let cells = interfaces.iter_mut().map(|(_, it)| {
            let costs = captures.iter().map(|(name, document)| {
                Ok(Cost::median(3, || workload.time(document, it.as_mut()))
                    .context(name.clone())?
                    .cpu)
            });
            costs.sum::<Result<f64>>().map(millis)
        });
        row(workload.name, cells.collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

pub fn growth(stage: &Stage, targets: &mut Targets) -> Result<()> {
    let sizes = [LONGEST / 10, LONGEST];
    report::table("Growth, the library's CPU ms", &["Tool", "340 paragraphs", "3,400"]);
    let documents = sizes.map(|paragraphs| Document::prose(stage, paragraphs));
    let mut library = stage.host(google_docs::package());
    for workload in [READ_CONTENT, MANY_EDITS, ONE_WORD] {
        let mut cpu = |document| Cost::median(9, || workload.time(document, &mut library));
        let (short, long) = (cpu(&documents[0])?.cpu, cpu(&documents[1])?.cpu);
        row(workload.name, [short, long].map(millis));
        if workload.writes {
            let name = workload.name;
            targets.at_most(&format!("{name}: CPU ms"), long * 1e3, [100.0, 30.0]);
            targets.linear(name, long / short);
        }
    }
    Ok(())
}
