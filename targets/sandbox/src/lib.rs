//! Runs an IronClaw bundle in a sandbox, as a command or an MCP server.
