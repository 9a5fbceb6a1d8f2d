#!/usr/bin/env bash
# Strict mypy and stubtest, on a tree of links that has the installed package's shape.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
mkdir -p "$tree/chesscore/search"
ln -s "$root"/chesscore/* "$root"/{cli,perft} "$tree/chesscore"
ln -s "$root"/search/* "$root"/{matches,training} "$tree/chesscore/search"
for floor in players review uci; do ln -s "$root/$floor" "$tree/chesscore/search/_$floor"; done
ln -s "$root/launcher" "$tree/_chesscore_launcher"
cd "$tree"
mypy --strict --cache-dir "$root/.mypy_cache" -p chesscore
mypy --strict --cache-dir "$root/.mypy_cache" "$root"/benchmarks/*.py
# Only extensions have stubs that could disagree with them.
mapfile -t extensions < <(find -L chesscore -name '*.pyi' | sed 's/\.pyi$//; s|/|.|g')
python -P -m mypy.stubtest "${extensions[@]}" --allowlist "$root/tools/stubtest-allowlist.txt"
