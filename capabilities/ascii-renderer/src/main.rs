fn main() -> std::process::ExitCode {
    capsmith_cli::main(ascii_renderer::package())
}
