//! The traits that tie a handler to its declaration, worded so that rustc explains each mistake.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Effects, Failure, Http, Log};

/// One declared tool, as a type. `cargo xtask generate` implements it.
pub trait Capability: 'static {
    /// The tool's name within its package, such as `insert_text`.
    const NAME: &'static str;
    type Input: Serialize + DeserializeOwned + Send;
    type Output: Serialize + DeserializeOwned + Send;
}

/// Implemented by `#[capability]`.
#[diagnostic::on_unimplemented(
    message = "the manifest declares the tool `{Self}`, but no function handles it",
    label = "this manifest entry has no handler",
    note = "write a `#[capability]` function with the tool's name, or remove the entry from manifest.toml"
)]
pub trait Handled: Capability {
    fn handle(input: Self::Input, effects: &dyn Effects) -> Result<Self::Output, Failure>;
}

/// Marks a tool whose manifest entry lists the effect `network`.
#[diagnostic::on_unimplemented(
    message = "the tool `{Self}` takes `Http`, but does not declare the effect `network`",
    label = "needs the effect `network`",
    note = "add \"network\" to its `effects` in manifest.toml and run `cargo xtask generate`, or remove this parameter"
)]
pub trait DeclaresNetwork {}

/// A parameter that the tool `T` may take after its input.
#[diagnostic::on_unimplemented(
    message = "a handler cannot take `{Self}`",
    label = "not an effect",
    note = "after its input, a handler may take `Log`, and `Http` if it declares `network`"
)]
pub trait Granted<'call, T> {
    fn grant(effects: &'call dyn Effects) -> Self;
}

impl<'call, T: DeclaresNetwork> Granted<'call, T> for Http<'call> {
    fn grant(effects: &'call dyn Effects) -> Self {
        Self::new(effects)
    }
}

impl<'call, T> Granted<'call, T> for Log<'call> {
    fn grant(effects: &'call dyn Effects) -> Self {
        Self::new(effects)
    }
}

/// Holds only when a handler's first parameter is `Expected`.
#[diagnostic::on_unimplemented(
    message = "this tool's input is `{Expected}`, not `{Self}`",
    label = "change this to `{Expected}`",
    note = "the type is generated from the tool's input schema"
)]
pub trait InputOf<Expected> {
    fn receive(input: Expected) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T> InputOf<T> for T {
    fn receive(input: T) -> T {
        input
    }
}

/// Holds only when a handler returns `Result<Expected, Failure>`.
#[diagnostic::on_unimplemented(
    message = "this tool returns `Result<{Expected}, Failure>`, not `{Self}`",
    label = "change this to `Result<{Expected}, Failure>`",
    note = "the type is generated from the tool's output schema; with no schema it is `serde_json::Value`"
)]
pub trait OutputOf<Expected> {
    fn deliver(self) -> Result<Expected, Failure>;
}

#[diagnostic::do_not_recommend]
impl<T> OutputOf<T> for Result<T, Failure> {
    fn deliver(self) -> Self {
        self
    }
}

/// Reads a field that is there as `Some`, so that `null` stays apart from absence.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

/// Reads a schema's `default`, which was checked against that schema when the code was generated.
pub fn default_from<T: DeserializeOwned>(json: &str) -> T {
    let value = serde_json::from_str(json).ok().and_then(|mut value| {
        crate::input::whole_floats_to_integers(&mut value);
        serde_json::from_value(value).ok()
    });
    value.expect("a default fits its generated type")
}

/// Implements [`Rules`](crate::input::Rules) for a type that `#[jsonschema::validator]` marks.
#[doc(hidden)]
#[macro_export]
macro_rules! rules_from_validator {
    ($tool:ty) => {
        impl $crate::input::Rules for $tool {
            fn allow(&self, params: &::serde_json::Value) -> bool {
                Self::is_valid(params)
            }

            fn violations<'a>(
                &'a self,
                params: &'a ::serde_json::Value,
            ) -> ::std::vec::Vec<::jsonschema::ValidationError<'a>> {
                Self::iter_errors(params).collect()
            }
        }
    };
}
