//! `completions`: a script for the user's shell.

use capsmith::Failure;
use clap::Command;
use clap::builder::StyledStr;
use clap_complete::Shell;

use crate::output;
use crate::terminal::summary;

pub fn run(command: Command, shell: Shell) -> Result<(), Failure> {
    let name = command.get_name().to_owned();
    let mut script = Vec::new();
    if shell == Shell::Bash {
        // Under a name with a dash, clap's script loses its way after the first word.
        let undashed = name.replace('-', "_");
        clap_complete::generate(shell, &mut defused(command), &undashed, &mut script);
        script
            .extend(format!("complete -F _{undashed} -o bashdefault -o default {name}\n").bytes());
    } else {
        clap_complete::generate(shell, &mut defused(command), name, &mut script);
    }
    output::plain(&script)
}

/// A bundle words its own help, and the shell will run the script that holds it.
fn defused(command: Command) -> Command {
    let about = inert(command.get_about());
    command.about(about).mut_subcommands(defused).mut_args(|arg| {
        let help = inert(arg.get_help());
        arg.help(help)
    })
}

fn inert(help: Option<&StyledStr>) -> String {
    let help = help.map(StyledStr::to_string).unwrap_or_default();
    let plain = |letter: &char| letter.is_alphanumeric() || " .,-_/@".contains(*letter);
    summary(&help).chars().filter(plain).collect()
}
