//! Reads and edits Google Docs exactly and atomically, for agents and people.
