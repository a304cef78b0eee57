# shellcheck shell=bash
# Shared by .ci/run and the checks, which all run from the top of the checkout.

export HALFSPACE_CORPUS="${HALFSPACE_CORPUS:-$PWD/../shared/corpus}"
export PATH="$PWD/target/debug:$PATH:/usr/games"

# need COMMAND PACKAGE...: installs the Debian packages unless the command is there.
need() {
  command -v "$1" >/dev/null && return
  shift
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# cross_toolchain: from here on `cargo` can build for the browser and for macOS, and has the source
# of the standard library, to build that for any other target.
cross_toolchain() {
  local targets=(wasm32-unknown-unknown aarch64-apple-darwin)
  if ! command -v micromamba >/dev/null; then
    rustup target add "${targets[@]}"
    rustup component add rust-src
    return
  fi
  local toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/halfspace/rust-cross
  [[ -d $toolchain/lib/rustlib/src ]] ||
    micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge \
      rust=1.96 rust-src "${targets[@]/#/rust-std-}"
  # Another compiler must not build over what the usual one has built.
  export PATH="$toolchain/bin:$PATH" CARGO_TARGET_DIR="$PWD/target/cross"
}
