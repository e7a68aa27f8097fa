# shellcheck shell=bash
# Sourced by the other scripts. Each function installs only what is missing, or says what it could not.

set -euo pipefail
caller_folder=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")/.."
target=${CARGO_TARGET_DIR:-$PWD/target}

fail() {
  echo "error: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

# Resolves a path that the user typed before this script changed folder.
from_caller() { (cd "$caller_folder" && cd "$1" && pwd); }

system_packages() {
  if ! has dpkg-query; then
    [[ $(uname) != Linux ]] || echo "note: this is not Debian. If the build fails, install your system's: $*" >&2
    return 0
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    as_root=(sudo)
    sudo -v 2>/dev/null || fail "these packages are missing. As root, run: apt-get install ${missing[*]}"
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs a folder's npm packages when its lock file is newer than they are.
npm_packages() {
  local folder=$1
  shift
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] || npm --prefix "$folder" ci "$@"
}

node_is_at_least() {
  has "$1" && [[ $(printf '%s\n' "v$2" "$("$1" --version)" | sort -V | head -n 1) == "v$2" ]]
}

build_ui() {
  has cargo || fail "Rust 1.95 or later is missing. Install it from https://rustup.rs"
  if ! has npm || ! node_is_at_least node 20.19; then
    fail "Node.js 20.19 or later is missing, with npm. Install it from https://nodejs.org"
  fi
  system_packages build-essential pkg-config libwebkit2gtk-4.1-dev libgtk-3-dev
  npm_packages ui
  # The app embeds the interface, so building that again for nothing would cost a link of minutes.
  [[ -d ui/dist/assets && -z $(find ui/src ui/*.* -newer ui/dist/assets) ]] || npm --prefix ui run build
}

# The real agent CLIs, and a Node that is new enough for Pi.
test_tools() {
  system_packages git ripgrep fd-find xvfb xdotool webkit2gtk-driver dbus
  npm_packages tests/tools --ignore-scripts --loglevel error
  export ROLECALL_TEST_NODE=${ROLECALL_TEST_NODE:-$(command -v node)}
  node_is_at_least "$ROLECALL_TEST_NODE" 22.19 && return 0
  ROLECALL_TEST_NODE=$target/node/bin/node
  [[ -x $ROLECALL_TEST_NODE ]] && return 0
  has micromamba || fail "the tests run Pi, which needs Node.js 22.19 or later. Install that, or micromamba to fetch it"
  micromamba create --quiet --yes --prefix "$target/node" --override-channels --channel conda-forge 'nodejs>=22.19,<23'
}

# Puts the search model below the build folder with the given CLI.
search_model() {
  export ROLECALL_MODEL_DIR=${ROLECALL_MODEL_DIR:-$target/model}
  ROLECALL_DATA_DIR=$target/model-data "$1" model install >&2
}
