#!/usr/bin/env bash
# Puts MNIST and testSet.txt in data/. They come from the folder $XLOGISTIC_DATA, from the address $XLOGISTIC_MIRROR
# (both laid out like data/), or else from their public sources.
set -euo pipefail
source cmake/scripts/setup.sh

# SHA-256 after unpacking, since mirrors compress the same bytes differently.
checksums() {
  cat <<'TABLE'
textbook/testSet.txt b5ea1d28596a36a05d1a63b54fcd5b843e22a5c68ff04ce1f35e2c4495bef466
mnist/train-images-idx3-ubyte.gz ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db
mnist/train-labels-idx1-ubyte.gz 65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5
mnist/t10k-images-idx3-ubyte.gz 0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7
mnist/t10k-labels-idx1-ubyte.gz ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2
TABLE
}

public_address() {
  local book=pbharrin/machinelearninginaction/6d71774805b945016a57df97c2f59d8cf2b4b1fd
  case $1 in
    mnist/*) echo "https://ossci-datasets.s3.amazonaws.com/$1" ;;
    textbook/*) echo "https://raw.githubusercontent.com/$book/Ch05/${1#*/}" ;;
  esac
}

sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }

has_checksum() { [[ -f $1 && $(gzip -dcf "$1" 2>/dev/null | sha256) == "$2 "* ]]; }

# Writes the file called $1 to the path $2.
obtain() {
  if [[ -n ${XLOGISTIC_DATA:-} ]]; then
    echo "Copying $XLOGISTIC_DATA/$1"
    cat "$XLOGISTIC_DATA/$1" >"$2"
    return
  fi
  local address
  if [[ -n ${XLOGISTIC_MIRROR:-} ]]; then address=$XLOGISTIC_MIRROR/$1; else address=$(public_address "$1"); fi
  command -v curl >/dev/null || need_packages curl ca-certificates
  echo "Downloading $address"
  curl --fail --location --silent --show-error --connect-timeout 20 --speed-limit 1000 --speed-time 60 \
    --output "$2" "$address"
}

# A set's folder appears only once all its files are sound, so the examples never meet half a set.
fetch_set() {
  local name checksum
  mkdir -p "$staging/$1"
  while read -r -u 3 name checksum; do
    if has_checksum "data/$name" "$checksum"; then continue; fi
    obtain "$name" "$staging/$name" || return 1
    if ! has_checksum "$staging/$name" "$checksum"; then
      echo "$name has the wrong checksum, and was not kept." >&2
      return 1
    fi
  done 3< <(checksums | grep "^$1/")
  mkdir -p "data/$1"
  find "$staging/$1" -type f -exec mv -f {} "data/$1/" \;
  echo "data/$1 is complete."
}

mkdir -p data
staging=$(mktemp -d data/.partial.XXXXXX)
trap 'rm -rf "$staging"' EXIT
status=0
for set in textbook mnist; do fetch_set "$set" || status=1; done
exit "$status"
