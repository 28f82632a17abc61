"""The Parquet files of a stored run. Each carries a checksum, so damage cannot go unseen."""

import base64
import hashlib
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pandas  # noqa: F401 (pyarrow imports it on first use, which would be on the clock)
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from kabale._runs.results.rows import UNCOUNTED, Columns, Rows, labels, table_of
from kabale._runs.store.manifest import Manifest

_CHECKSUM = b"kabale.checksum"
_CIRCLED = b"kabale.circled"
_COUNTERS = ("deal", "line")


class Damaged(Exception):
    """A part that cannot be trusted, and why."""


def part_name(index: int) -> str:
    return f"part-{index:08}.parquet"


def encode_part(rows: Rows, manifest: Manifest) -> bytes:
    table, words = table_of(rows, manifest.settings), labels(manifest.settings)
    arrays = {
        name: pa.DictionaryArray.from_arrays(_signed(values), list(words[name]))
        if name in words
        else values
        for name, values in table.items()
    }
    file, circled = pa.BufferOutputStream(), zlib.compress(rows["circled"].tobytes(), level=1)
    metadata = {_CHECKSUM: _checksum(rows, manifest), _CIRCLED: base64.b64encode(circled)}
    pq.write_table(
        pa.table(arrays, metadata=metadata),
        file,
        compression="zstd",
        use_dictionary=[name for name in table if name not in _COUNTERS],
        column_encoding={name: "DELTA_BINARY_PACKED" for name in _COUNTERS if name in table},
    )
    return bytes(file.getvalue())


def read_part(folder: Path, index: int, manifest: Manifest) -> Rows:
    """The rows of a part. Raises FileNotFoundError if it is absent, and Damaged if it is bad."""
    content = (folder / part_name(index)).read_bytes()
    try:
        file = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False)
        words = labels(manifest.settings)
        table = {name: _values(file[name], words.get(name)) for name in file.column_names}
        rows = _rows(table, index * manifest.part_deals, manifest)
        if circled := file.schema.metadata.get(_CIRCLED):
            rows["circled"].flat[:] = np.frombuffer(
                zlib.decompress(base64.b64decode(circled)), np.uint8
            )
        else:
            rows["circled"][:] = UNCOUNTED
        expected = table_of(rows, manifest.settings)
        sound = (
            file.schema.metadata[_CHECKSUM] == _checksum(rows, manifest)
            and list(table) == list(expected)
            and all(np.array_equal(table[name], expected[name]) for name in expected)
        )
    except Exception as error:  # there is no end to the ways in which a file can be broken
        raise Damaged("it cannot be read") from error
    if not sound:
        raise Damaged("its rows do not match its checksum")
    return rows


def _signed(indexes: NDArray[Any]) -> NDArray[Any]:
    return indexes.view(np.int8) if indexes.dtype == np.uint8 else indexes


def _values(column: Any, words: Any) -> NDArray[Any]:
    array = column.combine_chunks()
    if words is None:
        return np.asarray(array.to_numpy())
    meanings = np.array([words.index(word) for word in array.dictionary.to_pylist()], np.int16)
    return np.asarray(meanings[array.indices.to_numpy()])


def _rows(table: Columns, start: int, manifest: Manifest) -> Rows:
    """The reverse of `table_of`."""
    settings = manifest.settings
    listed = len(settings.strategies)
    rows = Rows.blank(start, settings, len(table["deal"]) // listed)
    for name in rows.columns.keys() - {"circled"}:
        for index in range(listed):
            rows.of(index)[name][:] = table[name][index::listed]
        if f"solver_{name}" in table:
            rows[name][settings.solver] = table[f"solver_{name}"][::listed]
    return rows


def _checksum(rows: Rows, manifest: Manifest) -> bytes:
    digest = hashlib.sha256(manifest.digest() + str(rows.start).encode())
    for name, values in rows.columns.items():
        if name != "circled":
            digest.update(values.astype(values.dtype.newbyteorder("<"), copy=False).tobytes())
    return digest.hexdigest().encode()
