//! What a plan does, for its caller to read.

use super::loss::{FOOTNOTE, Irreplaceable};
use crate::edit::wording::quote;
use crate::markdown::block::{Block, Role};
use crate::markdown::notice::Notices;
use crate::markdown::text::Text;

/// The most changes, and the most losses, that are listed.
const LISTED: usize = 20;
/// The most characters of a block that are quoted.
const QUOTED: usize = 60;

#[derive(Default)]
pub struct Report {
    pub added: i64,
    pub changed: i64,
    pub removed: i64,
    pub changes: Vec<String>,
    /// What the plan removes that Markdown cannot bring back.
    pub lost: Vec<String>,
    pub notices: Notices,
}

impl Report {
    pub fn add(&mut self, block: &Block) {
        self.added += 1;
        self.list("added", block);
    }

    pub fn change(&mut self, block: &Block) {
        self.changed += 1;
        self.list("changed", block);
    }

    pub fn remove(&mut self, block: &Block) {
        self.removed += 1;
        self.list("removed", block);
    }

    pub fn lose(&mut self, lost: &Irreplaceable) {
        let what = match lost.name {
            name if name.is_empty() || lost.what == FOOTNOTE => lost.what.to_owned(),
            name => format!("{} {}", lost.what, quote(name)),
        };
        if self.lost.len() < LISTED && self.lost.last() != Some(&what) {
            self.lost.push(what);
        }
    }

    fn list(&mut self, verb: &str, block: &Block) {
        if self.changes.len() < LISTED {
            let words: Vec<_> = block.texts().take(QUOTED).map(Text::words).collect();
            let words =
                if block.shape.role == Role::Rule { "---".into() } else { words.join(" | ") };
            let line = words.chars().take(QUOTED).map(|c| if c.is_whitespace() { ' ' } else { c });
            self.changes.push(format!("{verb}: {}", line.collect::<String>()));
        }
    }
}
