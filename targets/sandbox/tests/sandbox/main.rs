//! The sandbox, tested on small components written in WAT.

mod bundles;
mod calls;
mod cases;
mod command;
mod fixture;
mod limits;
mod network;
