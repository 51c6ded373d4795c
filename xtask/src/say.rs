//! Progress and errors on stderr, in cargo's style.

use std::fmt::{self, Display};

use anstream::eprintln;
use anstyle::{AnsiColor, Style};
use capsmith_codegen::Problems;
use miette::{MietteHandlerOpts, ReportHandler};

const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const RED: Style = AnsiColor::Red.on_default().bold();

pub fn status(verb: &str, what: impl Display) {
    eprintln!("{GREEN}{verb:>12}{GREEN:#} {what}");
}

pub fn warning(what: impl Display) {
    eprintln!("{YELLOW}warning{YELLOW:#}: {what}");
}

pub fn error(error: &anyhow::Error) {
    eprintln!("{RED}error{RED:#}: {error:#}");
}

/// Shows each problem under the text that has it.
pub fn problems(problems: &Problems) {
    let handler = MietteHandlerOpts::new().break_words(false).build();
    for problem in problems.iter() {
        eprintln!("{}", fmt::from_fn(|f| handler.debug(problem, f)));
    }
}
