//! Reads, checks and generates code from capsmith declarations.
