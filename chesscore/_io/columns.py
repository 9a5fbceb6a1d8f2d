"""Users' columns as Arrow arrays. pyarrow is an extra, so it is loaded only when one is met."""

import contextlib
import functools
import itertools
import operator
from collections.abc import Iterator, Sequence
from typing import Any

from chesscore._io.extras import import_extra

SLICE_BYTES = 1 << 19
SLICE_ROWS = 1 << 14
UNFIT = (ValueError, TypeError, OverflowError, NotImplementedError)  # when Arrow refuses a value
_SAMPLE = 1000  # how many of a column's Python objects show what its lists hold
_USUAL_SIZE = 8  # of a value that is not text, or of a list's item


@functools.cache
def arrow() -> Any:
    import_extra("pyarrow.compute", "tables")
    return import_extra("pyarrow", "tables")


def is_arrow(source: object) -> bool:
    return hasattr(source, "__arrow_c_stream__") or hasattr(source, "__arrow_c_array__")


def _is_list(kind: Any) -> bool:
    pa = arrow()
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _is_bytes(kind: Any) -> bool:
    pa = arrow()
    return kind in (pa.binary(), pa.large_binary(), pa.binary_view())


def plain_type(kind: Any) -> Any:
    """The one type that stands for every layout of the same values."""
    pa = arrow()
    if pa.types.is_dictionary(kind):
        return plain_type(kind.value_type)
    if _is_list(kind):
        return pa.list_(plain_type(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct({field.name: plain_type(field.type) for field in kind})
    if kind in (pa.large_string(), pa.string_view(), pa.null()):
        return pa.string()
    return pa.binary() if _is_bytes(kind) else kind


def _narrowed(array: Any, kind: Any) -> Any:
    """The same bytes, with offsets that count from the slice's start, and so fit in 32 bits."""
    import numpy as np

    pa, (_, offsets, data) = arrow(), array.buffers()
    ends = np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset)
    start, size = int(ends[0]), int(ends[-1] - ends[0])
    if size >= 1 << 31:
        raise ValueError("a cell is larger than 2 GB")
    validity = array.is_valid().buffers()[1] if array.null_count else None
    narrow = pa.py_buffer((ends - start).astype(np.int32))
    values = data.slice(start, size) if size else pa.py_buffer(b"")
    return pa.Array.from_buffers(kind, len(array), [validity, narrow, values])


def as_plain(array: Any) -> Any:
    """One array of the `plain_type`. It may be a copy, so this is for a slice of a column."""
    pa, kind = arrow(), plain_type(array.type)
    if isinstance(array, pa.ChunkedArray):
        chunks = [as_plain(chunk) for chunk in array.chunks] or [pa.nulls(0, kind)]
        return pa.concat_arrays(chunks) if chunks[1:] else chunks[0]
    try:
        array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
        if array.type in (pa.large_string(), pa.large_binary()) and len(array):
            return _narrowed(array, kind)
        return array if array.type == kind else array.cast(kind)
    except pa.ArrowNotImplementedError:  # as for Polars's categories, which are views
        return pa.array(array.to_pylist(), kind)


def as_text(array: Any) -> Any:
    """A slice of a column as strings. A list's items are joined with spaces, and NaN is null.

    Raises TypeError for a type that has no text, such as a struct.
    """
    pa, array = arrow(), as_plain(array)
    kind, compute = array.type, pa.compute
    if kind == pa.string():
        return array
    if pa.types.is_list(kind):
        lengths = compute.cumulative_sum(array.value_lengths().fill_null(0))
        offsets = pa.concat_arrays([pa.array([0], pa.int32()), lengths])
        words = pa.ListArray.from_arrays(offsets, as_text(array.flatten()), mask=array.is_null())
        return compute.binary_join(words, " ")
    if kind == pa.bool_():
        return compute.if_else(array, "True", "False")
    if pa.types.is_floating(kind):
        array = compute.if_else(compute.is_nan(array), None, array)
    elif pa.types.is_time(kind):
        array = array.cast(pa.time32("s"), safe=False)
    try:
        return array.cast(pa.string())
    except pa.ArrowInvalid:  # bytes that are not UTF-8
        return from_objects(array.to_pylist(), pa.string())
    except pa.ArrowNotImplementedError:
        raise TypeError(f"a column of the type {kind} cannot be read as text") from None


def _is_missing(value: object) -> bool:
    try:
        return bool(arrow().scalar(value, from_pandas=True).type == arrow().null())
    except UNFIT:
        return False


def type_of_objects(values: Any) -> Any:
    """Text, unless all the values are of one other type. No value's place makes a difference."""
    pa, values = arrow(), values.array.to_numpy() if hasattr(values, "iloc") else values
    sample = list(itertools.islice((value for value in values if value is not None), _SAMPLE))
    if any(isinstance(value, str) for value in sample):
        return pa.string()
    for other in set(map(type, values)) - {type(None), *map(type, sample)}:
        sample.append(next(value for value in values if type(value) is other))
    with contextlib.suppress(*UNFIT):
        if not any(isinstance(value, str) for value in sample):
            kind = plain_type(pa.array(sample, from_pandas=True).type)
            lists = (value for value in values if hasattr(value, "__len__"))
            if _is_list(kind) and kind.value_type != pa.string():
                has_text = str in map(type, itertools.chain.from_iterable(lists))
                return pa.list_(pa.string()) if has_text else kind
            return kind
    return pa.string()


def _fitted(value: Any, kind: Any) -> Any:
    pa = arrow()
    with contextlib.suppress(*UNFIT):
        if not (isinstance(value, str) and _is_list(kind)):  # Arrow would list its letters
            return pa.scalar(value, kind, from_pandas=True).as_py()
    if _is_missing(value):
        return None
    if kind == pa.list_(pa.string()):
        items = value if isinstance(value, list | tuple) else [value]
        return [_fitted(item, pa.string()) for item in items]
    if kind != pa.string():
        return None
    if isinstance(value, list | tuple):
        value = " ".join(map(str, value))
    elif getattr(value, "uci_variant", None) == "chess":  # a board's str is a diagram
        value = value.fen()
    data = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return data.decode(errors="replace")


def from_objects(values: Sequence[Any], kind: Any) -> Any:
    """A value that is not of the type becomes text or else null, so that it spoils no other."""
    pa = arrow()
    with contextlib.suppress(*UNFIT):
        if not (_is_list(kind) and any(isinstance(value, str) for value in values)):
            return pa.array(values, kind, from_pandas=True)
    return pa.array([_fitted(value, kind) for value in values], kind)


def as_column(source: Any) -> Any:
    """A series, an array, a list or a table of one column, as a ChunkedArray.

    What is in Arrow's layout already is not copied.
    """
    pa = arrow()
    if is_arrow(source) and str(getattr(source, "dtype", "")) != "object":
        is_stream = hasattr(source, "__arrow_c_stream__")
        if hasattr(source, "iloc") and source.ndim == 2 and source.shape[1] == 1:
            return as_column(source.iloc[:, 0])  # without the frame's index
        column = pa.chunked_array(source if is_stream else [pa.array(source)])
        if not pa.types.is_struct(column.type):
            return column
        if len(column.type) != 1:
            names = ", ".join(field.name for field in column.type)
            raise ValueError(f"expected one column, not a table of {names:.500}")
        return column.flatten()[0]
    values = source if hasattr(source, "dtype") else list(source)
    array = from_objects(values, type_of_objects(values))
    return array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])


def sizes_of(array: Any, rows: Any = None) -> Any:
    """About how many bytes each row would take in the `plain_type`, without making it."""
    import numpy as np

    if not is_arrow(array):  # Python's objects
        return np.fromiter(map(operator.length_hint, array), np.int64, len(array))
    pa, kind = arrow(), array.type
    rows = np.arange(len(array)) if rows is None else rows
    if not len(array):
        return np.zeros(len(rows), np.int64)
    if isinstance(array, pa.ChunkedArray):
        return np.concatenate([sizes_of(chunk) for chunk in array.chunks])
    if pa.types.is_dictionary(kind):
        return sizes_of(array.dictionary, array.indices.fill_null(0).to_numpy()[rows])
    places = rows.astype(np.int64) + array.offset
    if kind in (pa.string_view(), pa.binary_view()):  # a view starts with its length
        lengths = np.frombuffer(array.buffers()[1], np.int32, 4 * (array.offset + len(array)))
        return lengths[4 * places].clip(0).astype(np.int64)
    is_large = kind in (pa.large_string(), pa.large_binary()) or pa.types.is_large_list(kind)
    if not (is_large or kind in (pa.string(), pa.binary()) or pa.types.is_list(kind)):
        return np.full(len(rows), _USUAL_SIZE)
    count = array.offset + len(array) + 1
    ends = np.frombuffer(array.buffers()[1], np.int64 if is_large else np.int32, count)
    return (ends[places + 1] - ends[places]).astype(np.int64) * (
        _USUAL_SIZE if _is_list(kind) else 1
    )


def cuts(columns: Sequence[Any]) -> Iterator[slice]:
    """Runs of rows that together hold about half a megabyte, of columns that are equally long."""
    import numpy as np

    for first in range(0, len(columns[0]), SLICE_ROWS):
        sizes = sum(sizes_of(column[first : first + SLICE_ROWS]) for column in columns)
        ends = np.cumsum(sizes)
        count = max(1, round(ends[-1] / SLICE_BYTES))  # equal runs, so that none is a sliver
        parts = (ends - 1).clip(0) * count // max(1, ends[-1])
        starts = [0, *(np.flatnonzero(np.diff(parts)) + 1).tolist(), len(parts)]
        yield from (slice(first + low, first + high) for low, high in itertools.pairwise(starts))
