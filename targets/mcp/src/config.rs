//! The settings that add this server to a client.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{self, Path};
use std::{env, io};

use serde_json::{Value, json};

use crate::Error;
use crate::http::TOKEN_VARIABLE;

/// A client whose settings `--print-config` can write.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ClientApp {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    #[value(name = "vscode", alias = "vs-code")]
    VsCode,
}

impl ClientApp {
    /// Where the settings go.
    pub(crate) fn file(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => "claude_desktop_config.json",
            Self::ClaudeCode => ".mcp.json",
            Self::Cursor => ".cursor/mcp.json",
            Self::VsCode => ".vscode/mcp.json",
        }
    }

    /// Settings that repeat this program's own command line.
    pub(crate) fn stdio_settings(self, name: &str) -> Result<Value, Error> {
        let command = env::current_exe()?;
        let server = json!({ "command": command.to_string_lossy(), "args": arguments()? });
        Ok(self.settings(name, "stdio", server))
    }

    /// Settings that name the token's variable, so that no secret is written down.
    pub(crate) fn http_settings(
        self,
        name: &str,
        mut address: SocketAddr,
        with_token: bool,
    ) -> Result<Value, Error> {
        let token = match self {
            Self::ClaudeDesktop => return Err(Error::StdioOnly),
            Self::ClaudeCode => format!("${{{TOKEN_VARIABLE}}}"),
            Self::Cursor | Self::VsCode => format!("${{env:{TOKEN_VARIABLE}}}"),
        };
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let mut server = json!({ "url": format!("http://{address}/mcp") });
        if with_token {
            server["headers"] = json!({ "Authorization": format!("Bearer {token}") });
        }
        Ok(self.settings(name, "http", server))
    }

    fn settings(self, name: &str, transport: &str, mut server: Value) -> Value {
        if matches!(self, Self::ClaudeCode | Self::VsCode) {
            server["type"] = transport.into();
        }
        let section = if self == Self::VsCode { "servers" } else { "mcpServers" };
        json!({ section: { name: server } })
    }
}

/// This run's arguments without `--print-config`. A client starts the server in a folder of its
/// own choosing, so the paths of bundles are made absolute.
fn arguments() -> io::Result<Vec<String>> {
    let mut given = env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    let mut kept = Vec::new();
    while let Some(argument) = given.next() {
        if argument == "--print-config" {
            given.next();
        } else if is_bundle(Path::new(&argument)) {
            kept.push(path::absolute(argument)?.to_string_lossy().into_owned());
        } else if !argument.starts_with("--print-config=") {
            kept.push(argument);
        }
    }
    Ok(kept)
}

fn is_bundle(path: &Path) -> bool {
    path.is_file() && path.extension().is_some() || path.join("manifest.toml").is_file()
}
