#!/usr/bin/env bash
# Installs the peers in the folder named, from conda-forge and PyPI.
set -euo pipefail
peers=$1

if ! command -v micromamba >/dev/null; then
  echo "The peers are installed with micromamba. Put it on the PATH and run this again." >&2
  exit 1
fi
echo "Installing the peers in $peers"

# scikit-learn-intelex needs the older scikit-learn.
micromamba create --yes --quiet --prefix "$peers" --channel conda-forge python=3.11 pip 'scikit-learn<1.8' \
  scikit-learn-intelex glum mlpack cython 'r-glmnet>=5' r-domc rpy2 numba pandas matplotlib-base statsmodels polars

pip_install() { "$peers/bin/python" -m pip install --quiet --root-user-action=ignore "$@"; }
pip_install 'liblinear-official>=2.50'

# A specialist that cannot be installed is reported by the race as one that would not run.
for specialist in cyanure snapml skglm; do pip_install "$specialist" || true; done
# The first has LIBLINEAR's module name, and the second needs an older NumPy.
pip_install --no-deps --target "$peers/apart/liblinear-multicore" liblinear-multicore || true
pip_install --target "$peers/apart/adelie" adelie || true

touch "$peers/installed"
