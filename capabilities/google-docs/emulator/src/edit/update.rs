//! A style with its `fields` mask: checked, and put in the form that Google stores.

use serde_json::Value;

use crate::error::{ApiError, Result, require};
use crate::model::{Object, defaults, field, object, string};
use crate::schema::{Mask, field_names};

pub struct Update {
    names: Vec<String>,
    /// Only what the mask names. A name with no value here is reset.
    pub values: Object,
}

impl Update {
    /// Reads `request[key]`, a `message`, and `request.fields`.
    pub fn read(
        request: &Value,
        key: &str,
        message: &'static str,
        read_only: &[&str],
    ) -> Result<Self> {
        let fields = string(&request["fields"]);
        require(
            !fields.trim().is_empty(),
            "At least one field must be listed in 'fields'. (Use '*' to indicate all fields.)",
        )?;
        let mask = Mask::parse(message, fields).map_err(|error| ApiError {
            message: format!("Invalid field mask: {fields}"),
            ..error
        })?;
        if let Some(name) = mask.names().find(|name| read_only.contains(name)) {
            return Err(ApiError::invalid(format!("Unallowed field: {name}")));
        }
        let names: Vec<String> = if mask.whole {
            field_names(message).filter(|name| !read_only.contains(name)).map(Into::into).collect()
        } else {
            mask.names().map(Into::into).collect()
        };
        let mut values = object(request[key].clone());
        values.retain(|name, _| names.contains(name));
        values.values_mut().try_for_each(as_stored)?;
        Ok(Self { names, values })
    }

    pub fn names(&self, name: &str) -> bool {
        self.names.iter().any(|named| named == name)
    }

    pub fn value(&self, name: &str) -> &Value {
        field(&self.values, name)
    }

    pub fn resets(&self, name: &str) -> bool {
        self.names(name) && !self.values.contains_key(name)
    }

    /// For fields that are always present: a reset gives them their default.
    pub fn with_defaults(mut self, mut defaults: Object) -> Self {
        defaults.retain(|name, _| self.resets(name));
        self.values.extend(defaults);
        self
    }

    pub fn apply(&self, style: &mut Object) {
        style.retain(|name, _| !self.names(name));
        style.extend(self.values.clone());
    }
}

/// Rounds colours to eight bits, and leaves out zeros.
pub fn as_stored(value: &mut Value) -> Result<()> {
    let Value::Object(fields) = value else { return Ok(()) };
    if let Some(Value::Object(channels)) = fields.get_mut("rgbColor") {
        for channel in channels.values_mut() {
            let level = channel.as_f64().filter(|level| (0.0..=1.0).contains(level));
            let level = level.ok_or_else(|| ApiError::standard(500))?;
            *channel = defaults::channel((level * 255.0).round() as u8);
        }
        channels.retain(|_, channel| *channel != 0);
    }
    if fields.contains_key("magnitude") {
        require(fields.contains_key("unit"), "Unsupported dimension unit: UNIT_UNSPECIFIED")?;
        fields.retain(|_, magnitude| *magnitude != 0);
    }
    fields.values_mut().try_for_each(as_stored)
}
