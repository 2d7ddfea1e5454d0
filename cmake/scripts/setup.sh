# shellcheck shell=bash
# Gets a machine ready to build. For other scripts to source, from the top of the checkout.

job_count() { echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"; }

# Installs those of the named Debian packages that are missing, saying so first. Elsewhere it only names them.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not a Debian system. If the next step fails, install your system's equivalents of: $*"
    return
  fi

  local package missing=() available=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Going on without some packages. If the next step fails, run as root: apt-get install ${missing[*]}"
      return
    fi
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing with apt-get: ${missing[*]}"
  "${apt[@]}" update
  for package in "${missing[@]}"; do
    # Debian's relatives lack some of the header-only libraries, which CMake then fetches.
    if [[ $(LC_ALL=C apt-cache policy "$package") == *Candidate:\ [0-9]* ]]; then
      available+=("$package")
    else
      echo "This system has no package $package; going on without it."
    fi
  done
  "${apt[@]}" install --yes --no-install-recommends "${available[@]}"
}

need_build_packages() {
  need_packages g++ make cmake git libopenblas-dev zlib1g-dev libxtensor-dev libxtensor-blas-dev libcli11-dev \
    libfast-float-dev nlohmann-json3-dev doctest-dev libeigen3-dev
}

# Configures the named CMake preset.
configure() {
  need_build_packages
  if [[ $1 == strict ]]; then need_packages libopenmpi-dev openmpi-bin; fi
  cmake --preset "$1" --log-level=NOTICE
}
