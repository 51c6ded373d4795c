//! The #[capability] attribute of capsmith.
