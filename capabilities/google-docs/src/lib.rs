//! Reads and edits Google Docs exactly and atomically, for agents and people.

pub mod api;
pub mod edit;
pub mod model;
