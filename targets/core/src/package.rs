//! What a host runs: a declaration, and a way to call each tool in it.

use std::sync::Arc;

use crate::declaration::Tool;
use crate::{Declaration, Effects, Failure, Table};

/// A call's effects, in a form that a sandbox can keep for as long as its guest runs.
pub type SharedEffects = Arc<dyn Effects + Send + Sync>;

/// A set of tools that a host can run, whether compiled in or loaded into a sandbox.
pub trait Package: Send + Sync + 'static {
    fn declaration(&self) -> &Declaration;

    /// Validates `params`, runs `tool` and returns its result as JSON. It may block.
    fn call(&self, tool: &Tool, params: &str, effects: SharedEffects) -> Result<String, Failure>;
}

/// A package whose handlers are linked into this program.
pub struct Compiled {
    table: &'static Table,
    declaration: Declaration,
}

impl Compiled {
    /// Called by generated code, with the declaration as JSON.
    #[doc(hidden)]
    pub fn new(table: &'static Table, declaration: &str) -> Self {
        let declaration = serde_json::from_str(declaration)
            .expect("generated.rs is from another capsmith version; run `cargo xtask generate`");
        Self { table, declaration }
    }
}

impl Package for Compiled {
    fn declaration(&self) -> &Declaration {
        &self.declaration
    }

    fn call(&self, tool: &Tool, params: &str, effects: SharedEffects) -> Result<String, Failure> {
        self.table.call(&tool.id, params, &*effects)
    }
}
