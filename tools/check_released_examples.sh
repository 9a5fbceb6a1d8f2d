#!/usr/bin/env bash
# Runs the examples of an earlier release's manual and examples/ on the chesscore that is installed.
# Usage: tools/check_released_examples.sh TAG_OR_COMMIT [ARGUMENTS FOR PYTEST]
set -euo pipefail
release=${1:?name a release}
shift
cd "$(dirname "$0")/.."
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cp -r tests pyproject.toml "$tree"
git archive "$release" README.md docs examples tests/test_examples.py | tar -xC "$tree"
cd "$tree"
pytest -q -m "" "$@" tests/test_docs.py::test_examples tests/test_examples.py \
    tests/test_shell_examples.py tests/core/test_native_client.py
