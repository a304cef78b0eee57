fn main() -> std::process::ExitCode {
    server::cli::main(&|level, textures, combat| {
        engine::cli::load_for_server(halfspace::BUILTIN, level, textures, combat)
    })
}
