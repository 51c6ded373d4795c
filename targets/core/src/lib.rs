//! Declare an agent tool once: what a capsmith handler sees.
