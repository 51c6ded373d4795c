//! The host's promises, each shown against servers that the test starts on loopback.

mod calls;
mod credentials;
mod egress;
mod google;
mod grants;
mod refresh;
mod retries;
mod sign_in;
mod strict;
mod support;
