//! A local Google Docs API for demos and tests.
