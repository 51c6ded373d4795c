use std::process::ExitCode;

fn main() -> ExitCode {
    capsmith_cli::main({{crate}}::package())
}
