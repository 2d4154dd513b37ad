# shellcheck shell=bash
# What the scripts in this folder share: the package lists, installing them, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${BLADEROW_BUILD:-$root/build}

build_packages=(g++ cmake ninja-build libcgns-dev libhdf5-dev libyaml-cpp-dev libboost-program-options-dev
  libfmt-dev nlohmann-json3-dev libpng-dev zlib1g-dev libstb-dev libopenmpi-dev openmpi-bin
  fonts-dejavu-core libeigen3-dev libwxgtk3.2-dev)
# shellcheck disable=SC2034  # for the scripts that source this one
test_packages=("${build_packages[@]}" libgtest-dev libgmock-dev librapidcheck-dev libboost-context-dev
  dpkg-dev file patchelf make cgns-convert python3 python3-dev pybind11-dev)

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. If the build fails, install your system's equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "These packages are missing, and there is no sudo. Ask for them to be installed: ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Whether CMake found this optional part: CUDA or MPI.
built_with() { grep -qs "^BLADEROW_BUILT_WITH_$1:INTERNAL=ON" "$build/CMakeCache.txt"; }

# Configures the build folder, passing on any CMake options.
configure() {
  local generator=()
  if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=WARNING "$@"
  sed -n 's/^BLADEROW_CUDA_NOTE:INTERNAL=//p' "$build/CMakeCache.txt"
}

build_target() { cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$1"; }
