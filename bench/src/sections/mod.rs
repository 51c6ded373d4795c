//! The benchmark's sections. Each prints its tables, and notes the figures that have a target.

mod bytes;
mod draw;
mod fuel;
mod generate;
mod start;
mod tools;

use anyhow::Result;

use crate::report::Targets;
use crate::stage::Stage;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Section {
    /// From starting a program to its first result
    Start,
    /// A trivial tool through each interface, beside a stock rmcp server
    Draw,
    /// The CPU time of each Docs tool through each interface
    Tools,
    /// How the heaviest edits grow with the document
    Growth,
    /// The Docs guest's fuel and memory, under IronClaw's rules
    Fuel,
    /// Bytes from Google for a read
    Bytes,
    /// Generating code for 100 and 1,000 tools
    Generate,
}

impl Section {
    pub fn run(self, stage: &Stage, targets: &mut Targets) -> Result<()> {
        match self {
            Self::Start => start::run(stage, targets),
            Self::Draw => draw::run(stage, targets),
            Self::Tools => tools::everywhere(stage),
            Self::Growth => tools::growth(stage, targets),
            Self::Fuel => fuel::run(stage, targets),
            Self::Bytes => bytes::run(stage, targets),
            Self::Generate => generate::run(targets),
        }
    }
}
