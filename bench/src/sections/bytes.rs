//! What Google sends for a native `read_content`, beside its reply to IronClaw's request.

use anyhow::Result;

use crate::document::{Document, LONGEST};
use crate::report::{Targets, number, row, table};
use crate::stage::Stage;
use crate::workloads::READ_CONTENT;

pub fn run(stage: &Stage, targets: &mut Targets) -> Result<()> {
    table("Bytes from Google for a read", &["Document", "IronClaw", "capsmith", "Times fewer"]);
    let mut library = stage.host(google_docs::package());
    let mut measure = |name: &str, document: &Document| {
        READ_CONTENT.time(document, &mut library)?;
        let ours = stage.google.totals().bytes_sent as f64;
        let theirs = document.plain_bytes();
        row(name, [theirs, ours, theirs / ours].map(number));
        anyhow::Ok((theirs, ours))
    };

    for paragraphs in [10, 100, 1000, LONGEST] {
        let name = format!("{paragraphs} paragraphs");
        let (theirs, ours) = measure(&name, &Document::prose(stage, paragraphs))?;
        if paragraphs == 1000 {
            targets.at_least(&format!("{name}: times fewer bytes"), theirs / ours, [10.0, 20.0]);
        }
    }
    let Some(captures) = Document::captures(stage)? else { return Ok(()) };
    let (mut theirs, mut ours) = (0.0, 0.0);
    for (name, capture) in &captures {
        let bytes = measure(name, capture)?;
        (theirs, ours) = (theirs + bytes.0, ours + bytes.1);
    }
    targets.at_least("All captures: times fewer bytes", theirs / ours, [10.0, 20.0]);
    Ok(())
}
