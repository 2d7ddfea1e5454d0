#!/usr/bin/env bash
# Checks all C++, Python and shell code. It reports every tool's findings before it fails.
# shellcheck disable=SC2317  # the checks are called by name, from the loop at the end
set -euo pipefail
source cmake/scripts/setup.sh

# Each release of these tools has its own opinions, so the versions are fixed.
python_tools=(ruff==0.17.8 mypy==2.5.0 numpy==2.4.6)  # mypy reads the types of numpy
environment=build/lint-environment

need_build_packages
need_packages clang-format-16 clang-tidy-16 libopenmpi-dev shellcheck python3-venv
[[ -x $environment/bin/pip ]] || python3 -m venv "$environment"
"$environment/bin/pip" install --quiet --disable-pip-version-check "${python_tools[@]}"
PATH=$PWD/$environment/bin:$PATH

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

check_format() { files '*.hpp' '*.ipp' '*.cpp' | xargs -0 clang-format-16 --dry-run --Werror; }

check_shell() { files run '*/run' '*.sh' | xargs -0 shellcheck --external-sources; }

check_python_style() { files '*.py' | xargs -0 ruff check --quiet && files '*.py' | xargs -0 ruff format --check; }

check_python_types() (cd benchmarks && mypy .)

check_cpp() { cmake/scripts/tidy.sh; }

status=0
for check in check_format check_shell check_python_style check_python_types check_cpp; do
  SECONDS=0
  if "$check"; then
    echo "$check: passed in $SECONDS s"
  else
    echo "$check: FAILED"
    status=1
  fi
done
exit "$status"
