//! The command line of a capsmith package.
