//! A tool's params on the command line: a flag per property, and `--json` for the rest.

mod flag;
mod given;
mod schema;

use capsmith::declaration::reserved;
use clap::builder::{Resettable, StyledStr};
use clap::{Arg, ArgMatches, Command};
use serde_json::Value;

use crate::names::Names;
use flag::Flag;
pub use given::Given;
use schema::Shape;

/// The flags of one tool.
pub struct Flags<'s>(Vec<Flag<'s>>);

impl<'s> Flags<'s> {
    pub fn of(input_schema: &'s Value) -> Self {
        let required = schema::list(&input_schema["required"]);
        let place = |property: &str| required.iter().position(|name| name == property);
        let properties = Shape::of(input_schema).properties();
        let declared: Vec<_> = properties.iter().map(|(property, _)| *property).collect();
        let mut taken = Names::besides(reserved::FLAGS);
        let names = taken.assign(&declared, "param");
        let mut flags: Vec<_> = std::iter::zip(properties, names)
            .map(|((property, shape), name)| {
                Flag::new(property, shape, name, place(property).is_some(), &mut taken)
            })
            .collect();
        flags.sort_by_cached_key(|flag| place(flag.property).unwrap_or(usize::MAX));
        Self(flags)
    }

    pub fn add_to(&self, command: Command) -> Command {
        let json = Arg::new("json")
            .long("json")
            .value_name("JSON")
            .allow_hyphen_values(true)
            .help("The params as one JSON object, or @FILE, or - for stdin. Flags override it");
        let files = "To read long text or JSON from a file, use --FLAG-file PATH (- for stdin).";
        let files = self.0.iter().any(Flag::reads_files).then_some(StyledStr::from(files));
        command
            .args(self.0.iter().flat_map(Flag::args))
            .arg(json)
            .after_help(Resettable::from(files))
    }

    pub fn given(&self, matches: &ArgMatches) -> Given {
        Given {
            json: matches.get_one("json").cloned(),
            fields: self.0.iter().filter_map(|flag| flag.given(matches)).collect(),
        }
    }
}
