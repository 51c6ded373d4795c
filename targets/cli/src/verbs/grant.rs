//! `grant`: lets a bundle use secrets that it did not sign in for.

use capsmith::Failure;
use capsmith_native::Host;
use serde_json::json;

use super::prompt;
use crate::output;
use crate::terminal::one_line;

#[derive(clap::Args)]
pub struct Options {
    /// Also lend the sign-in that this native package has stored
    #[arg(long, value_name = "PACKAGE")]
    from: Option<String>,
    /// Do not ask before granting
    #[arg(long, short)]
    yes: bool,
}

pub fn run(host: &Host, options: Options) -> Result<(), Failure> {
    let wanted: Vec<_> = host.wanted_grants().iter().map(one_line).collect();
    if !wanted.is_empty() {
        if !options.yes && prompt::is_interactive() {
            show_wanted(host);
            let answer = prompt::ask("Grant this? [y/N]", false)?;
            if !matches!(answer.to_lowercase().as_str(), "y" | "yes") {
                return Err(Failure::operation("declined", "nothing was granted"));
            }
        }
        host.grant(options.from.as_deref())?;
    }
    output::result(&json!({ "granted": wanted }).to_string())
}

/// Says where the package will send each secret.
pub fn show_wanted(host: &Host) {
    output::note(&format!("{} asks to use:", host.declaration().id));
    for grant in host.wanted_grants() {
        output::note(&format!("  {}", one_line(grant)));
    }
}
