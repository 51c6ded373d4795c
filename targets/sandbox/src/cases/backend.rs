//! The ways to make a call: a real command, a real MCP server, or a bundle in the sandbox.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use capsmith::declaration::{Permission, Tool, Visibility, secret_variable};
use capsmith::{Declaration, Failure};
use capsmith_cli::case::Case;
use capsmith_mcp::client::Client;
use serde_json::Value;
use tempfile::TempDir;

use super::broken;
use super::request::made_up_secret;
use crate::{Bundle, Sandbox};

pub type Outcome = Result<Value, Failure>;

/// The variables that a call runs with.
type Environment = Vec<(String, String)>;

pub struct Backend {
    pub name: String,
    pub declaration: Declaration,
    way: Way,
}

enum Way {
    Command(Binary),
    /// One server for each environment, kept for the cases that follow.
    Mcp(Binary, HashMap<Environment, Client>),
    Sandbox(Sandbox),
}

impl Backend {
    /// The binary as a command, and as an MCP server.
    pub fn native(path: &Path) -> Result<[Self; 2], Failure> {
        let binary = Binary::new(path)?;
        let declaration: Declaration = serde_json::from_value(binary.run(&["tools"], "", &[])?)
            .map_err(|error| broken(format_args!("list the tools of {}", path.display()), error))?;
        let backend =
            |name: &str, way| Self { name: name.to_owned(), declaration: declaration.clone(), way };
        let mcp = Way::Mcp(Binary::new(path)?, HashMap::new());
        Ok([backend("native", Way::Command(binary)), backend("mcp", mcp)])
    }

    pub fn bundle(path: &Path) -> Result<Self, Failure> {
        let bundle = Bundle::open(path)
            .map_err(|error| broken(format_args!("open {}", path.display()), error))?;
        let name = path.file_name().unwrap_or(path.as_os_str()).display().to_string();
        let declaration = bundle.declaration().clone();
        let way = Way::Sandbox(Sandbox::new(bundle, crate::Options::default()));
        Ok(Self { name, declaration, way })
    }

    /// `None` if this backend has no way to make the call.
    pub fn call(&mut self, tool: &Tool, case: &Case, route: &str) -> Option<Outcome> {
        let environment = self.environment(case, route);
        let params = case.params();
        Some(match &mut self.way {
            Way::Command(binary) => binary.run(&[&tool.name, "--json", "-"], &params, &environment),
            Way::Mcp(binary, servers) => {
                let params = serde_json::from_str(&params).ok().filter(Value::is_object)?;
                if tool.visibility != Visibility::Model
                    || tool.default_permission == Permission::Deny
                {
                    return None;
                }
                let server = match servers.entry(environment) {
                    Entry::Occupied(running) => Ok(running.into_mut()),
                    Entry::Vacant(place) => {
                        Client::spawn(binary.command(place.key()).arg("mcp").stderr(Stdio::null()))
                            .map(|server| place.insert(server))
                            .map_err(|error| broken("start the MCP server", error))
                    }
                };
                server.and_then(|server| server.call(&tool.mcp_name(), &params))
            }
            Way::Sandbox(sandbox) => {
                let host = sandbox.another_host().isolated();
                let host = host.strict_ironclaw(true).approver(|_, _| true);
                let host =
                    environment.iter().fold(host, |host, (name, value)| host.env(name, value));
                host.build().call_json(&tool.name, &params).and_then(|it| parse(it.as_bytes()))
            }
        })
    }

    fn environment(&self, case: &Case, route: &str) -> Environment {
        let credentials = self.declaration.tools.iter().flat_map(|tool| &tool.credentials);
        let handles = credentials.map(|credential| &credential.handle);
        handles
            .filter(|handle| !case.missing_secrets.contains(handle))
            .map(|handle| (secret_variable(handle), made_up_secret(handle)))
            .chain([("CAPSMITH_ROUTE".to_owned(), route.to_owned())])
            .chain([("CAPSMITH_RATE_LIMIT".to_owned(), "0".to_owned())])
            .collect()
    }
}

/// A package's own binary, kept from the user's sign-ins, secrets and settings.
struct Binary {
    path: PathBuf,
    home: TempDir,
}

impl Binary {
    fn new(path: &Path) -> Result<Self, Failure> {
        let home = TempDir::new().map_err(|error| broken("make a temporary folder", error))?;
        Ok(Self { path: path.to_owned(), home })
    }

    fn command(&self, environment: &[(String, String)]) -> Command {
        let mut command = Command::new(&self.path);
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"CAPSMITH_") {
                command.env_remove(name);
            }
        }
        command.env_remove("GOOGLE_APPLICATION_CREDENTIALS");
        command.env("CAPSMITH_HOME", self.home.path()).envs(environment.iter().cloned());
        command
    }

    fn run(&self, args: &[&str], stdin: &str, environment: &[(String, String)]) -> Outcome {
        let mut command = self.command(environment);
        command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let unrunnable =
            |error: io::Error| broken(format_args!("run {}", self.path.display()), error);
        let mut child = command.spawn().map_err(unrunnable)?;
        // A child that stops reading says why on stderr.
        let _ = child.stdin.take().expect("stdin is piped").write_all(stdin.as_bytes());
        let output = child.wait_with_output().map_err(unrunnable)?;
        if output.status.success() {
            return parse(&output.stdout);
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        let failure = serde_json::from_str(stderr.lines().last().unwrap_or_default());
        Err(failure.unwrap_or_else(|_| {
            unrunnable(io::Error::other(format!("{}: {stderr}", output.status)))
        }))
    }
}

fn parse(result: &[u8]) -> Outcome {
    serde_json::from_slice(result).map_err(|error| broken("read the result as JSON", error))
}
