//! The arguments of the `mcp` verb.

use std::net::{Ipv4Addr, SocketAddr};

use crate::config::ClientApp;

/// How to serve.
#[derive(Debug, Clone, clap::Args)]
#[group(id = "mcp_options")]
pub struct Options {
    /// Offer only the tools that write nothing
    #[arg(long)]
    pub read_only: bool,

    /// Offer only these tools
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub tools: Vec<String>,

    /// Print the settings that add this server to a client, and exit
    #[arg(long, value_name = "CLIENT")]
    pub print_config: Option<ClientApp>,

    /// The most calls under way at once
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = clap::value_parser!(u32).range(1..=4096))]
    pub max_calls: u32,

    /// Serve HTTP at /mcp instead of stdio, on IP:PORT or on a loopback PORT
    ///
    /// Clients must send the bearer token in CAPSMITH_MCP_TOKEN, if it is set. It has to be set
    /// when the address is not loopback, or when a tool uses credentials.
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub http: Option<SocketAddr>,

    /// Also answer requests whose Host header is one of these, such as mcp.example.com
    #[arg(long, value_name = "HOST,...", value_delimiter = ',', requires = "http")]
    pub allow_host: Vec<String>,

    /// Also answer requests from these browser origins, such as https://app.example.com
    #[arg(long, value_name = "ORIGIN,...", value_delimiter = ',', requires = "http", value_parser = origin)]
    pub allow_origin: Vec<String>,

    /// After SIGTERM, how long to keep taking calls while /healthz fails
    #[arg(long, value_name = "SECONDS", default_value_t = 1, requires = "http")]
    pub drain_delay: u16,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse::<u16>();
    port.map(|port| (Ipv4Addr::LOCALHOST, port).into())
        .or_else(|_| text.parse())
        .map_err(|_| "give a port, or an IP address and a port, such as 127.0.0.1:8080")
}

/// Spells the port out, because rmcp reads an origin without one as "any port".
fn origin(text: &str) -> Result<String, &'static str> {
    match url::Url::parse(text).map(|url| url.origin()) {
        Ok(url::Origin::Tuple(scheme, host, port)) => Ok(format!("{scheme}://{host}:{port}")),
        _ => Err("give a scheme and a host, such as https://app.example.com"),
    }
}
