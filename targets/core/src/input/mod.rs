//! Turns a caller's params into valid input, or into a failure that says what to change.

mod coerce;
mod wording;

use jsonschema::ValidationError;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use coerce::whole_floats_to_integers;

use crate::Failure;

/// A tool's input schema, compiled: by the `jsonschema` macro in generated code, or at run time.
pub trait Rules {
    fn allow(&self, params: &Value) -> bool;
    fn violations<'a>(&'a self, params: &'a Value) -> Vec<ValidationError<'a>>;
}

impl Rules for jsonschema::Validator {
    fn allow(&self, params: &Value) -> bool {
        self.is_valid(params)
    }

    fn violations<'a>(&'a self, params: &'a Value) -> Vec<ValidationError<'a>> {
        self.iter_errors(params).collect()
    }
}

/// Each round of coercion can uncover values that were quoted inside the ones it unquoted.
const COERCION_ROUNDS: usize = 4;

/// Parses and validates `params`. Defaults are not filled in.
///
/// Blank params mean `{}`; so does anything but a JSON object, if the package is `lenient`. Only
/// params that fail are coerced, so valid input is never reinterpreted.
pub fn accept(params: &str, rules: &dyn Rules, lenient: bool) -> Result<Value, Failure> {
    let mut params = match serde_json::from_str(params) {
        Ok(object @ Value::Object(_)) => object,
        _ if lenient || params.trim().is_empty() => Value::Object(Map::new()),
        Ok(_) => return Err(invalid("params must be a JSON object".to_owned())),
        Err(error) => return Err(invalid(format!("params are not JSON: {error}"))),
    };
    let mut rounds = 0;
    while !rules.allow(&params) {
        let violations = rules.violations(&params);
        let repairs = coerce::repairs(&violations);
        if repairs.is_empty() || rounds == COERCION_ROUNDS {
            return Err(invalid(wording::describe(&violations)));
        }
        drop(violations);
        coerce::apply(repairs, &mut params);
        rounds += 1;
    }
    Ok(params)
}

/// Reads valid params as their generated type.
pub(crate) fn typed<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    // Read from a `Value`, each type would also carry code to be read from an array.
    T::deserialize(fields(params)).map_err(unholdable)
}

fn fields(mut params: Value) -> Map<String, Value> {
    whole_floats_to_integers(&mut params);
    params.as_object_mut().map(std::mem::take).unwrap_or_default()
}

fn unholdable(error: serde_json::Error) -> Failure {
    invalid(format!("a value is beyond what this tool can hold: {error}"))
}

fn invalid(message: String) -> Failure {
    Failure::input("invalid_parameters", message)
}
