//! The static folder: the page's files, the engine as WebAssembly, the built-in levels, and a plan
//! to try.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";
const SAMPLES: [&str; 2] = ["villa.png", "villa.hgts"];

/// The top of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(3).unwrap_or(Path::new("."))
}

fn target_folder() -> PathBuf {
    let chosen = env::var_os("CARGO_TARGET_DIR").and_then(|path| std::path::absolute(path).ok());
    chosen.unwrap_or_else(|| root().join("target"))
}

pub fn folder() -> PathBuf {
    target_folder().join("site")
}

fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root());
    cargo
}

fn run(command: &mut Command, failure: &str) -> Result {
    if command.status()?.success() { Ok(()) } else { Err(failure.into()) }
}

fn files_in(folder: &str) -> Result<impl Iterator<Item = PathBuf>> {
    Ok(fs::read_dir(root().join(folder))?.flatten().map(|file| file.path()))
}

pub fn build(folder: &Path, bspc: Option<&Path>) -> Result {
    check_target()?;
    let mut build = cargo();
    build.args(["build", "--package", "halfspace-web", "--bins", "--features", "page"]);
    build.args(["--profile", "web", "--target", TARGET, "--target-dir"]).arg(target_folder());
    // Flags for this machine's CPU would take the place of those in .cargo/config.toml.
    build.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    run(&mut build, "the engine could not be compiled to WebAssembly")?;

    fs::create_dir_all(folder)?;
    for (built, name) in [("play.wasm", "halfspace.wasm"), ("plans.wasm", "plans.wasm")] {
        copy(&target_folder().join(TARGET).join("web").join(built), &folder.join(name))?;
        pack(&folder.join(name))?;
    }
    compile_levels(folder, bspc)?;

    // The page reads this list to save itself with a level.
    let mut own = vec!["halfspace.wasm".to_owned()];
    for path in files_in("engine/web/page")?.filter(|it| it.extension() != Some("ts".as_ref())) {
        let name = path.file_name().unwrap_or_default();
        copy(&path, &folder.join(name))?;
        own.push(name.to_string_lossy().into_owned());
    }
    fs::write(folder.join("contents.json"), format!("{own:?}"))?;
    fs::write(folder.join("site.json"), "{}")?;
    SAMPLES.iter().try_for_each(|name| copy(&root().join("maps").join(name), &folder.join(name)))
}

fn compile_levels(folder: &Path, bspc: Option<&Path>) -> Result {
    for map in files_in("maps")?.filter(|it| it.extension() == Some("map".as_ref())) {
        let level = folder.join(map.file_name().unwrap_or_default()).with_extension("bsp");
        let mut compile = bspc.map_or_else(cargo, Command::new);
        if bspc.is_none() {
            compile.args(["run", "--release", "--quiet", "--bin", "bspc", "--"]);
        }
        // bspc would keep a copy of a level that it finds in its way.
        _ = fs::remove_file(&level);
        compile.arg("compile").arg(&map).arg("-o").arg(&level).arg("--quiet");
        run(&mut compile, &format!("{} could not be compiled", map.display()))?;
        copy(&map, &level.with_extension("map"))?;
        pack(&level.with_extension("map"))?;
        pack(&level)?;
    }
    Ok(())
}

/// Puts NAME.gz beside a file, for a server to send in its place.
fn pack(path: &Path) -> Result {
    let packed = fs::File::create(path.with_added_extension("gz"))?;
    let mut encoder = GzEncoder::new(packed, Compression::new(8));
    std::io::copy(&mut fs::File::open(path)?, &mut encoder)?;
    Ok(encoder.finish().map(drop)?)
}

fn copy(from: &Path, to: &Path) -> Result {
    let failure = |cause| format!("cannot copy {} to {}: {cause}", from.display(), to.display());
    Ok(fs::copy(from, to).map(drop).map_err(failure)?)
}

/// Without this, the first sign of a missing target is a page of errors about `core`.
fn check_target() -> Result {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let printed = rustc.args(["--print", "target-libdir", "--target", TARGET]).output()?.stdout;
    match Path::new(String::from_utf8_lossy(&printed).trim()).is_dir() {
        true => Ok(()),
        false => {
            Err(format!("Rust has no {TARGET} target\n  help: rustup target add {TARGET}").into())
        }
    }
}
