use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use google_docs_emulator::{Emulator, Service};

/// Serves the Google Docs API on 127.0.0.1 until it is stopped.
///
/// Prints a CAPSMITH_ROUTE line, then the id of each document, one a line.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Accept only this made-up bearer token, rather than any
    #[arg(long)]
    token: Option<String>,
    /// How many requests the log keeps [default: 1000]
    #[arg(long, value_name = "N")]
    log_limit: Option<usize>,
    /// Saved documents.get replies. With none, there is one blank document
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let service = Service::new();
    if let Some(token) = &options.token {
        service.expect_token(token);
    }
    if let Some(limit) = options.log_limit {
        service.limit_log(limit);
    }
    let mut ids = Vec::new();
    for file in &options.files {
        ids.push(load(&service, file).with_context(|| format!("cannot load {}", file.display()))?);
    }
    if ids.is_empty() {
        ids.push(service.create(""));
    }
    let emulator = Emulator::serve(service, options.port)
        .with_context(|| format!("cannot listen on port {}", options.port))?;
    // One write, so that a reader may close the pipe after the first line.
    let greeting = format!("CAPSMITH_ROUTE={}\n{}\n", emulator.route(), ids.join("\n"));
    print!("{greeting}");
    loop {
        std::thread::park();
    }
}

fn load(service: &Service, file: &Path) -> Result<String> {
    let text = std::fs::read_to_string(file)?;
    Ok(service.try_load(serde_json::from_str(text.trim_start_matches('\u{feff}'))?)?)
}
