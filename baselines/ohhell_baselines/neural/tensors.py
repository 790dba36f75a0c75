"""Safetensors files with a versioned, checksummed description. Weights and checkpoints are both stored so."""

import hashlib
import json
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ohhell_env.plumbing.checks import shown
from ohhell_env.plumbing.files import write_atomically
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.plumbing.settings import check_nesting

MAX_FILE_BYTES = 2**33
Tensors = dict[str, NDArray[Any]]


def _checksum(description: str, tensors: Tensors) -> str:
    digest = hashlib.sha256(description.encode())
    for name in sorted(tensors):
        digest.update(f"{name} {tensors[name].dtype} {tensors[name].shape}".encode())
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()


def write_tensors(path: Path, kind: str, version: int, description: dict[str, Any], tensors: Tensors) -> None:
    text = json.dumps(description)
    metadata = {
        "format": f"ohhell-{kind}",
        "version": str(version),
        "description": text,
        "sha256": _checksum(text, tensors),
    }
    content = save(tensors, metadata)
    if len(content) > MAX_FILE_BYTES:
        raise BadValueError(f"{path} is not written: it would be larger than the limit of {MAX_FILE_BYTES:,} bytes")
    write_atomically(path, content, durable=True)


def read_tensors(path: Path, kind: str, newest_version: int) -> tuple[dict[str, Any], Tensors]:
    if not path.is_file():
        raise BadValueError(f"there is no {kind} file at {path}")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise BadValueError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            _check_format(path, metadata, kind, newest_version)
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118  (not a dict)
    except (SafetensorError, TypeError, AttributeError) as error:  # the last two: a dtype that NumPy lacks
        raise BadValueError(f"{path} is damaged, or is not a safetensors file: {error}") from None
    text = metadata.get("description", "")
    if metadata.get("sha256") != _checksum(text, tensors):
        raise BadValueError(f"{path} is damaged: its checksum does not match its content")
    check_nesting(text)
    return json.loads(text), tensors


def _check_format(path: Path, metadata: dict[str, str], kind: str, newest_version: int) -> None:
    if metadata.get("format") != f"ohhell-{kind}":
        raise BadValueError(f"{path} is not an ohhell-{kind} file: its format is {shown(metadata.get('format'))}")
    if metadata.get("version") not in [str(version + 1) for version in range(newest_version)]:
        raise BadValueError(
            f"{path} has {kind} format version {shown(metadata.get('version'))}, and this release reads "
            f"up to version {newest_version}: upgrade ohhell-env"
        )
