#!/usr/bin/env bash
# Tests `./run data` in a scratch copy of the scripts, with a local folder as the mirror.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
source_folder=$XLOGISTIC_DATA
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"
cp -R "$root/run" "$root/cmake" .
mkdir mirror
cp -R "$source_folder/mnist" "$source_folder/textbook" mirror
chmod -R u+w mirror
unset XLOGISTIC_DATA
export XLOGISTIC_MIRROR=file://$scratch/mirror
labels=mnist/t10k-labels-idx1-ubyte.gz
set -x

: "A wrong file fails its own set only, and nothing of that set is kept."
echo wrong | gzip >"mirror/$labels"
if ./run data 2>errors; then exit 1; fi
grep "$labels has the wrong checksum" errors
[[ $(ls -A data) == textbook ]]

: "A sound mirror completes the data."
cat "$source_folder/$labels" >"mirror/$labels"
./run data
cmp "data/$labels" "$source_folder/$labels"

: "Sound files are not fetched again, and a damaged one is replaced from XLOGISTIC_DATA."
rm -r mirror
./run data
echo damage >>data/textbook/testSet.txt
XLOGISTIC_DATA=$source_folder ./run data
cmp data/textbook/testSet.txt "$source_folder/textbook/testSet.txt"
