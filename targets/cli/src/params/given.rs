//! Turns what the user gave into the params of a call.

use std::path::{Path, PathBuf};

use capsmith::Failure;
use serde_json::{Map, Value};

use super::schema::Types;
use crate::source::{self, STDIN};

/// A tool's arguments, before any file is read.
pub struct Given {
    pub(super) json: Option<String>,
    pub(super) fields: Vec<Field>,
}

pub struct Field {
    pub property: String,
    pub flag: String,
    pub kind: Kind,
    /// One for each time that the flag was given.
    pub texts: Vec<Text>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    One(Types),
    /// An array of text, numbers or booleans: the flag is given once for each item.
    List(Types),
}

pub enum Text {
    Typed(String),
    File(PathBuf),
}

impl Given {
    pub fn into_json(self) -> Result<String, Failure> {
        let json = self.json.map(|json| match json.strip_prefix('@') {
            Some(path) => Text::File(path.into()),
            None if json == STDIN => Text::File(json.into()),
            None => Text::Typed(json),
        });
        let texts = json.iter().chain(self.fields.iter().flat_map(|field| &field.texts));
        if texts.filter(|text| text.is_stdin()).count() > 1 {
            return Err(invalid("only one flag can read stdin".to_owned()));
        }
        let json = json.map_or_else(|| Ok("{}".to_owned()), Text::read)?;
        if self.fields.is_empty() {
            // As it is: what to make of odd params is the package's own business.
            return Ok(json);
        }
        let mut params: Map<String, Value> = match json.trim() {
            "" => Map::new(),
            _ => serde_json::from_str(&json)
                .map_err(|error| invalid(format!("`--json` is not a JSON object: {error}")))?,
        };
        for Field { property, flag, kind, texts } in self.fields {
            let texts = texts.into_iter().map(Text::read).collect::<Result<Vec<_>, _>>()?;
            let value = kind
                .read(&texts)
                .map_err(|error| invalid(format!("`--{flag}` is not JSON: {error}")))?;
            params.insert(property, value);
        }
        Ok(Value::Object(params).to_string())
    }
}

impl Kind {
    fn read(self, texts: &[String]) -> serde_json::Result<Value> {
        match self {
            Self::One(types) => types.read(&texts[0]),
            Self::List(types) => match (texts, serde_json::from_str::<Vec<Value>>(&texts[0])) {
                // `[1]` is a whole list of numbers, but one item of a list of text.
                ([_], Ok(list))
                    if types.number || types.boolean || list.iter().all(Value::is_string) =>
                {
                    Ok(list.into())
                }
                _ => texts.iter().map(|text| types.read(text)).collect(),
            },
        }
    }
}

impl Text {
    fn is_stdin(&self) -> bool {
        matches!(self, Self::File(path) if path == Path::new(STDIN))
    }

    fn read(self) -> Result<String, Failure> {
        match self {
            Self::Typed(text) => Ok(text),
            Self::File(path) => source::read(&path),
        }
    }
}

fn invalid(message: String) -> Failure {
    Failure::input("invalid_parameters", message)
}
