fn main() -> std::process::ExitCode {
    capsmith_cli::main(google_docs::package())
}
