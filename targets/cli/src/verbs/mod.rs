//! What the command does besides calling a tool.

mod completions;
mod grant;
mod login;
mod prompt;
mod tools;

use capsmith::Failure;
use capsmith_native::Host;
use clap::Subcommand;

use crate::command::Program;
use crate::output;

#[derive(Subcommand)]
pub enum Verb {
    /// List the tools, with their effects, hosts and credentials
    Tools,
    /// Serve the tools over the Model Context Protocol
    Mcp(capsmith_mcp::Options),
    /// Sign in, or store an API key
    Login(login::Options),
    /// Remove every stored sign-in, key and grant
    Logout,
    /// Print a script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum BundleVerb {
    #[command(flatten)]
    Common(Verb),
    /// Let this bundle use secrets that you already have
    Grant(grant::Options),
}

impl BundleVerb {
    pub fn run(self, program: Program, host: Host) -> Result<(), Failure> {
        match self {
            Self::Grant(options) => grant::run(&host, options),
            Self::Common(Verb::Tools) => tools::run(host.declaration()),
            Self::Common(Verb::Mcp(options)) => capsmith_mcp::run(vec![host], options)
                .map_err(|error| Failure::operation("mcp_failed", error.to_string())),
            Self::Common(Verb::Login(options)) => login::run(&host, options),
            Self::Common(Verb::Logout) => {
                let logout = host.logout()?;
                logout.warnings.iter().for_each(|warning| output::note(warning));
                output::result(&serde_json::json!({ "removed": logout.removed }).to_string())
            }
            Self::Common(Verb::Completions { shell }) => {
                completions::run(program.command(host.declaration(), |_| true), shell)
            }
        }
    }
}
