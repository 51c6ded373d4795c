//! Runs a capsmith package as an IronClaw WASM component.
