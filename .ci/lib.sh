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
