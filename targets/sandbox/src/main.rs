fn main() -> std::process::ExitCode {
    capsmith_run::main()
}
