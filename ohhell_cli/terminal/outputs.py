"""The files that commands write. `check_outputs` holds every one of them to the same rule before the work starts."""

import io
from pathlib import Path
from typing import Any

from ohhell_env.plumbing.files import output_path, write_atomically


def write_output(path: Path, content: bytes, *, overwrite: bool) -> None:
    write_atomically(output_path(path, overwrite=overwrite), content)


def png_of(figure: Any) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
