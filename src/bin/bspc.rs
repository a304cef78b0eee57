fn main() -> std::process::ExitCode {
    bspc::cli::main(halfspace::BUILTIN)
}
