fn main() -> std::process::ExitCode {
    server::cli::main(&|level, textures, combat| {
        halfspace::cli::host::load_for_server(halfspace::BUILTIN, level, textures, combat)
    })
}
