//! The static folder: the page's files, the engine as WebAssembly, and a plan to try.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";
const SAMPLES: [&str; 2] = ["maps/villa.png", "maps/villa.hgts"];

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

pub fn build(folder: &Path) -> Result {
    check_target()?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // Named here and not in the manifest, so that no native build links a library for nothing.
    cargo.args(["rustc", "--package", "halfspace-web", "--crate-type", "cdylib"]);
    cargo.args(["--profile", "web", "--target", TARGET, "--target-dir"]).arg(target_folder());
    // Flags for this machine's CPU would take the place of those in .cargo/config.toml.
    cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    if !cargo.current_dir(root()).status()?.success() {
        return Err("the engine could not be compiled to WebAssembly".into());
    }

    fs::create_dir_all(folder)?;
    copy(&target_folder().join(TARGET).join("web/web.wasm"), &folder.join("halfspace.wasm"))?;
    let page = fs::read_dir(root().join("engine/web/page"))?.flatten().map(|file| file.path());
    let page = page.filter(|path| path.extension().is_some_and(|ending| ending != "ts"));
    for path in page.chain(SAMPLES.map(|name| root().join(name))) {
        copy(&path, &folder.join(path.file_name().unwrap_or_default()))?;
    }
    Ok(())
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
