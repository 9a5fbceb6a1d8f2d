"""What a file's name promises of its content."""

from pathlib import PurePath

from chesscore._io.files import StrPath

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")  # as `compressing` knows them
_TEXT_FORMATS = {"svg": ["svg"], "pgn": ["pgn"], "epd": ["epd", "fen"], "json": ["json"]}
_FORMATS = """
    png jpg jpeg gif webp avif bmp tif tiff ico svg svgz pdf eps ps
    html htm xml json jsonl csv tsv toml yaml yml txt md doc docx xls xlsx
    pgn epd fen cbh cbv ctg abk si4 si5
    npz npy parquet arrow feather h5 pkl pickle db sqlite duckdb
    nnue onnx pt pth safetensors binpack
    gz gzip bz2 xz zst zstd lz4 br zip 7z rar tar tgz
""".split()


def check_name(path: StrPath, content: str) -> None:
    """Raises ValueError if the name's ending stands for another format than `content`.

    That is "svg", "pgn", "epd" or "json", which may be compressed, or else the words for a
    binary format, such as "a Polyglot book". An ending that means nothing is the user's affair.
    """
    name, own = PurePath(path), _TEXT_FORMATS.get(content)
    if own and name.suffix in _COMPRESSED:
        name = name.with_suffix("")
    ending = name.suffix[1:].lower()
    if ending in _FORMATS and not (own and ending in [*own, "txt"]):
        held, advice = (content.upper(), f"in .{content}") if own else (content, "otherwise")
        raise ValueError(f"{path} would hold {held}, not {ending.upper()}; end its name {advice}")
