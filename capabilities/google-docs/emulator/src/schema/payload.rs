//! Checks a request body as Google's JSON front end does, and gives it one spelling: JSON field
//! names, numbers as numbers, and nothing that is null or "unspecified".

use heck::ToSnakeCase;
use serde_json::Value;

use super::{Message, SCHEMA, element_type, json_name};
use crate::error::{ApiError, Result};
use crate::model::Object;

/// Where a value lies in the body. It is spelt out only for an error.
#[derive(Clone, Copy)]
enum Path<'a> {
    Root,
    Field(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl Path<'_> {
    fn spell(self) -> String {
        match self {
            Self::Root => String::new(),
            Self::Field(Self::Root, name) => name.to_snake_case(),
            Self::Field(parent, name) => format!("{}.{}", parent.spell(), name.to_snake_case()),
            Self::Item(parent, index) => format!("{}[{index}]", parent.spell()),
        }
    }

    fn refuse(self, message: impl FnOnce(&str) -> String) -> ApiError {
        let path = self.spell();
        let message = message(&path);
        ApiError::invalid(&message).with_violation(&path, &message)
    }
}

pub fn check(message: &str, body: &Value) -> Result<Value> {
    value(message, body, Path::Root)
}

fn value(type_name: &str, given: &Value, path: Path) -> Result<Value> {
    let mismatch = |expected: &str| {
        path.refuse(|path| format!("Invalid value at '{path}' ({expected}), {given}"))
    };
    let mismatch_named =
        || mismatch(&format!("type.googleapis.com/google.apps.docs.v1.{type_name}"));
    if let Some(element) = element_type(type_name) {
        let list = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
        let item = |(index, item)| value(element, item, Path::Item(&path, index));
        return list.iter().enumerate().map(item).collect();
    }
    match type_name {
        "string" => given.as_str().map(Value::from).ok_or_else(|| mismatch("TYPE_STRING")),
        "bool" => {
            let flag = given.as_bool().or_else(|| given.as_str()?.parse().ok());
            flag.map(Value::from).ok_or_else(|| mismatch("TYPE_BOOL"))
        }
        "int" => number(given).filter(Value::is_i64).ok_or_else(|| mismatch("TYPE_INT32")),
        "number" => number(given).ok_or_else(|| mismatch("TYPE_DOUBLE")),
        _ => match (SCHEMA.messages.get(type_name), SCHEMA.enums.get(type_name)) {
            (Some(fields), _) => {
                message(fields, given.as_object().ok_or_else(mismatch_named)?, path)
            }
            (_, Some(values)) => match values.iter().position(|value| given == value) {
                Some(0) => Ok(Value::Null),
                Some(_) => Ok(given.clone()),
                None => Err(mismatch_named()),
            },
            _ => Ok(given.clone()),
        },
    }
}

/// An integer where 32 bits hold it exactly, since Google prints `11` for `11.0`.
fn number(given: &Value) -> Option<Value> {
    let number = given.as_f64().or_else(|| given.as_str()?.parse().ok())?;
    let whole = number as i32;
    number
        .is_finite()
        .then(|| if f64::from(whole) == number { whole.into() } else { number.into() })
}

fn message(fields: &Message, given: &Object, path: Path) -> Result<Value> {
    let (mut checked, mut chosen) = (Object::new(), false);
    for (key, given) in given {
        let name = json_name(key);
        let field = fields.get(&*name).ok_or_else(|| {
            path.refuse(|path| {
                let at = if path.is_empty() { String::new() } else { format!(" at '{path}'") };
                format!(
                    "Invalid JSON payload received. Unknown name \"{key}\"{at}: Cannot find field."
                )
            })
        })?;
        if given.is_null() {
            continue;
        }
        if field.exclusive && std::mem::replace(&mut chosen, true) {
            return Err(path.refuse(|path| {
                format!("Invalid value at '{path}' (oneof), oneof field is already set. Cannot set '{key}'")
            }));
        }
        let value = value(field.type_name, given, Path::Field(&path, &name))?;
        if !value.is_null() {
            checked.insert(name.into_owned(), value);
        }
    }
    Ok(checked.into())
}
