//! Asks the user for a line. Questions go to stderr, so stdout holds only the result.

use std::io::{self, IsTerminal, Write};

use capsmith::Failure;

use crate::terminal::one_line;

/// Whether a person is there to answer.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// The next line of stdin, trimmed; empty at its end. A `secret` is not echoed.
pub fn ask(question: &str, secret: bool) -> Result<String, Failure> {
    let typed = io::stdin().is_terminal();
    if typed {
        let _ = write!(io::stderr(), "{}: ", one_line(question));
    }
    let answer = match typed && secret {
        true => rpassword::read_password(),
        false => io::stdin().lines().next().unwrap_or(Ok(String::new())),
    };
    answer
        .map(|line| line.trim_start_matches('\u{feff}').trim().to_owned())
        .map_err(|error| Failure::input("no_answer", format!("cannot read the answer: {error}")))
}
