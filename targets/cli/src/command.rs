//! Builds the clap command for a package, and reads the arguments with it.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use capsmith::Declaration;
use capsmith::declaration::{Tool, reserved};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, Args, Command, FromArgMatches, Subcommand};

use crate::call::{Call, Mode};
use crate::names::{Name, Names};
use crate::params::Flags;
use crate::terminal::{printable, summary};
use crate::verbs::{BundleVerb, Verb};

/// What the user ran.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    /// What was typed before the arguments.
    pub name: &'a str,
    pub is_bundle: bool,
}

/// What the arguments ask for.
pub enum Action {
    Call(Call),
    Verb(Box<BundleVerb>),
}

/// Each tool, with its name as a subcommand.
pub fn subcommands(declaration: &Declaration) -> Vec<(&Tool, Name)> {
    let declared: Vec<_> = declaration.tools.iter().map(|tool| tool.name.as_str()).collect();
    declaration
        .tools
        .iter()
        .zip(Names::besides(reserved::VERBS).assign(&declared, "tool"))
        .collect()
}

fn with_flags(command: Command, tool: &Tool) -> Command {
    // clap lists its own help flag first; ours lets the tool's flags lead.
    let help = Arg::new("help").short('h').long("help").action(ArgAction::Help).help("Print help");
    let command = command.disable_help_flag(true).next_help_heading("General");
    Mode::augment_args(Flags::of(&tool.input_schema).add_to(command))
        .args([verbose(), help])
        .about(printable(&tool.description))
}

fn verbose() -> Arg {
    Arg::new("verbose")
        .short('v')
        .long("verbose")
        .global(true)
        .action(ArgAction::SetTrue)
        .overrides_with("verbose")
        .help("Log each call and request on stderr")
}

impl Program<'_> {
    /// The command. Flags are most of its cost, so only the tools that are `wanted` get theirs.
    pub fn command(self, declaration: &Declaration, wanted: impl Fn(&Name) -> bool) -> Command {
        let tools = subcommands(declaration).into_iter().map(|(tool, name)| {
            let command = Command::new(&name.shown).aliases(name.alias.clone());
            match wanted(&name) {
                true => with_flags(command, tool),
                false => command.about(summary(&tool.description)),
            }
        });
        let command = Command::new(reserved::flag_name(&declaration.id)).subcommands(tools);
        let command = match self.is_bundle {
            true => BundleVerb::augment_subcommands(command),
            false => Verb::augment_subcommands(command),
        };
        Mode::augment_args(command)
            .arg(verbose().display_order(100))
            .bin_name(printable(self.name))
            .version(printable(&declaration.version))
            .about(printable(&declaration.description))
            .long_about(None)
            .max_term_width(110)
            .no_binary_name(true)
            .subcommand_required(true)
            .arg_required_else_help(io::stderr().is_terminal())
    }

    /// What `args` ask for, and whether to log verbosely.
    pub fn parse(
        self,
        declaration: &Declaration,
        args: &[OsString],
    ) -> Result<(Action, bool), clap::Error> {
        let typed = |word: &str| args.iter().any(|arg| arg == word);
        let mentioned =
            |name: &Name| typed(&name.shown) || name.alias.as_deref().is_some_and(typed);
        let matches = self.command(declaration, mentioned).try_get_matches_from(args)?;
        let (chosen, tool_matches) = matches.subcommand().expect("a subcommand is required");
        let mode = Mode::from_arg_matches(&matches)?;
        let conflict = |message| Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));

        let action = match subcommands(declaration).iter().find(|(_, name)| name.shown == chosen) {
            Some((tool, _)) => {
                let mode = Mode::from_arg_matches(tool_matches)?.or(mode);
                // In `--text $EMPTY --dry-run`, the last word is a value and the write is real.
                if !mode.dry_run && typed("--dry-run") {
                    return conflict(
                        "the flag before `--dry-run` has no value; \
                         to give it this very text, write `--FLAG=--dry-run`",
                    );
                }
                if mode.dry_run && mode.record.is_some() {
                    return conflict("a dry run cannot be recorded");
                }
                let params = Flags::of(&tool.input_schema).given(tool_matches);
                Action::Call(Call { tool: tool.name.clone(), params, mode })
            }
            None if mode != Mode::default() => {
                return conflict("`--dry-run` and `--record` go with a tool");
            }
            None => Action::Verb(Box::new(BundleVerb::from_arg_matches(&matches)?)),
        };
        Ok((action, matches.get_flag("verbose")))
    }
}
