//! The flag for one property.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::Value;

use super::given::{Field, Kind, Text};
use super::schema::{Shape, Types};
use crate::names::{Name, Names, is_word};
use crate::terminal::printable;

pub struct Flag<'s> {
    pub property: &'s str,
    shape: Shape<'s>,
    name: Name,
    /// The twin that reads the value from a file, unless a property has its name.
    file: Option<String>,
    kind: Kind,
    required: bool,
}

impl<'s> Flag<'s> {
    pub fn new(
        property: &'s str,
        shape: Shape<'s>,
        name: Name,
        required: bool,
        taken: &mut Names,
    ) -> Self {
        let (types, items) = (shape.types(), shape.items().types());
        let is_list = types == Types { array: true, ..Types::default() } && !items.nests();
        let kind = if is_list { Kind::List(items) } else { Kind::One(types) };
        let can_be_long = types.nests() || (types.string && shape.choices().next().is_none());
        let file = can_be_long.then(|| taken.claim(format!("{}-file", name.shown))).flatten();
        Self { property, shape, name, file, kind, required }
    }

    pub fn reads_files(&self) -> bool {
        self.file.is_some()
    }

    /// The flag and its twin. Neither is required or has a default as far as clap knows: a value
    /// may come through `--json`, and the tool fills in its own defaults.
    pub fn args(&self) -> impl Iterator<Item = Arg> {
        let (types, action, choices): (_, _, Vec<_>) = match self.kind {
            Kind::One(types) => (types, ArgAction::Set, self.shape.choices().map(word).collect()),
            Kind::List(types) => {
                (types, ArgAction::Append, self.shape.items().choices().map(word).collect())
            }
        };
        let heading = if self.required { "Required" } else { "Optional" };
        let arg = Arg::new(&self.name.shown)
            .long(&self.name.shown)
            .aliases(self.name.alias.clone())
            .action(action.clone())
            .help(self.help(&choices))
            .help_heading(heading)
            .hide_possible_values(true)
            .value_parser(Suggesting(choices));
        let arg = match types {
            Types { string: true, .. } => arg.value_name("TEXT").allow_hyphen_values(true),
            _ if types.nests() => arg.value_name("JSON"),
            Types { number: true, .. } => arg.value_name("NUMBER").allow_negative_numbers(true),
            _ => arg.value_name("BOOL").num_args(0..=1).default_missing_value("true"),
        };
        let twin = self.file.as_ref().map(|file| {
            Arg::new(file)
                .long(file)
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .action(action)
                .conflicts_with(&self.name.shown)
                .help_heading(heading)
                .hide(true)
        });
        std::iter::once(arg).chain(twin)
    }

    fn help(&self, choices: &[String]) -> String {
        let mut help = vec![self.shape.description().to_owned()];
        if !choices.is_empty() {
            help.push(format!("[one of: {}]", choices.join(", ")));
        }
        help.extend(self.shape.default().map(|default| format!("[default: {}]", word(default))));
        if matches!(self.kind, Kind::List(_)) {
            help.push("[repeatable]".to_owned());
        }
        printable(help.join(" ").trim())
    }

    pub fn given(&self, matches: &ArgMatches) -> Option<Field> {
        let typed = matches.get_many(&self.name.shown).into_iter().flatten();
        let files = self.file.iter().filter_map(|file| matches.get_many(file)).flatten();
        let texts: Vec<_> =
            typed.cloned().map(Text::Typed).chain(files.cloned().map(Text::File)).collect();
        (!texts.is_empty()).then(|| Field {
            property: self.property.to_owned(),
            flag: self.name.shown.clone(),
            kind: self.kind,
            texts,
        })
    }
}

/// A value as the user would type it.
fn word(value: &Value) -> String {
    let text = value.as_str().filter(|text| !text.is_empty());
    text.map_or_else(|| value.to_string(), str::to_owned)
}

/// Takes any text, and offers a schema's choices to shell completion.
#[derive(Clone)]
struct Suggesting(Vec<String>);

impl TypedValueParser for Suggesting {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        // A completion script holds these unquoted.
        let words = self.0.iter().filter(|choice| is_word(choice));
        (!self.0.is_empty()).then(|| Box::new(words.map(PossibleValue::new)) as _)
    }
}
