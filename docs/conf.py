"""Builds the manual and the API reference with Sphinx. CONTRIBUTING.md has the command.

The sources are read from the root of the clone, so that each link works on the site as it does
among the files.
"""

import chesscore

project = "chesscore"
release = chesscore.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]

root_doc = "docs/index"
include_patterns = ["*.md", "docs/*.md", "docs/*.rst", "examples/README.md"]
exclude_patterns = [".*", "build"]
myst_heading_anchors = 3

default_role = "code"
add_module_names = False
# A class shows what it inherits from a private base, but not from these, which are either
# documented in their own right or not ours.
DOCUMENTED_ELSEWHERE = """
    BaseBoard Board BaseVisitor GameNode Protocol Score
    BaseException OSError dict int str tuple Mapping MutableMapping
    BaseTransport SubprocessTransport WriteTransport BaseProtocol Env VectorEnv
""".split()
autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "imported-members": True,
    "inherited-members": ", ".join(DOCUMENTED_ELSEWHERE),
    "show-inheritance": True,
}
autodoc_typehints = "none"

html_theme = "alabaster"
html_show_copyright = False
