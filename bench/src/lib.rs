//! The benchmark and the soak. `cargo xtask bench` builds what they run, then starts this.

#![cfg(target_os = "linux")]

mod document;
mod interface;
mod measure;
mod report;
mod sections;
mod soak;
mod stage;
mod workloads;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand, ValueEnum};

use crate::report::Targets;
use crate::sections::Section;
use crate::stage::Stage;

/// Measures capsmith through each of its interfaces, against the emulator on loopback.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench", args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Only these sections
    sections: Vec<Section>,
    /// Another build of IronClaw's google-docs package, as a zip or a folder, to run beside ours
    #[arg(long, value_name = "BUNDLE")]
    peer: Option<PathBuf>,
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(Subcommand)]
enum Verb {
    /// Give each server mixed calls and faults; fail on a crash, a leak, or a lost or doubled write
    Soak(soak::Options),
}

pub fn main() -> Result<()> {
    let Arguments { sections, peer, verb } = Arguments::parse();
    let stage = Stage::new(peer)?;
    if let Some(Verb::Soak(options)) = verb {
        return soak::run(&stage, &options);
    }
    let mut targets = Targets::default();
    for section in if sections.is_empty() { Section::value_variants() } else { &sections } {
        section.run(&stage, &mut targets)?;
    }
    targets.print();
    println!("\nLoad average: {}", fs_err::read_to_string("/proc/loadavg")?.trim());
    Ok(())
}
