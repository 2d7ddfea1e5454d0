#!/usr/bin/env bash
# Runs clang-tidy on every C++ file. Its time goes on the headers, so the files are joined into two large units.
set -euo pipefail
source cmake/scripts/setup.sh
root=$PWD
units=build/tidy
rm -rf "$units"
mkdir -p "$units/generated"
(cd "$units/generated" && python3 -B "$root/tests/docs/extract.py" "$root"/{README.md,docs/*.md})

include() { printf '#include "%s"\n' "${@/#/$root/}"; }

# A program's headers are read first, so that the namespace holds only its own names, main() among them.
include_apart() {
  local file=$1 name=program_$((++programs))
  sed -En -e "s,^#include \"(\.\./|[^/]*\"),#include \"$root/${file%/*}/\1," -e '/^#include/{/blocks\.inc/!p}' "$file"
  printf 'namespace %s {\n#define LLVMFuzzerTestOneInput %s_input\n' "$name" "$name"
  include "$file"
  printf '#undef LLVMFuzzerTestOneInput\n}\n'
}

programs=0
while read -r file; do
  case $file in
    include/*) ;; # The other files include the same definitions through the headers.
    # These replace something global.
    tests/main.cpp | benchmarks/entrants/score_row.cpp) include "$file" >"$units/small_${file##*/}" ;;
    tests/consumer/second_unit.cpp | examples/support/*) include "$file" >>"$units/programs.cpp" ;;
    examples/cli/main*.cpp | tests/consumer/* | tests/docs/* | tests/exports/* | tests/fuzz/*)
      include_apart "$file" >>"$units/programs.cpp"
      ;;
    examples/cli/*) include "$file" >>"$units/programs.cpp" ;;
    tests/*) include "$file" >>"$units/everyday_tests.cpp" ;;
    *) include_apart "$file" >>"$units/programs.cpp" ;;
  esac
done < <(git ls-files --cached --others --exclude-standard '*.cpp')

read -ra mpi <<<"$(mpicxx --showme:incdirs)"
# A main() within a namespace seems to lack its return.
flags=(-std=c++20 -Wall -Wextra -Wpedantic -Wconversion -Wno-return-type -I"$root"/{include,examples,tests}
  -isystem "$units/generated" -isystem /usr/include/eigen3 "${mpi[@]/#/-isystem}"
  -D{NDEBUG,HAVE_CBLAS,OMPI_SKIP_MPICXX,MANUAL_HAS_MPI,WITH_XLOGISTIC} -DXLOGISTIC_VERSION='""')
printf '%s\n' "$units"/*.cpp | xargs -P "$(job_count)" -I{} clang-tidy-16 --quiet {} -- "${flags[@]}"
