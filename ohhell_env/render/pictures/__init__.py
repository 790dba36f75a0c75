"""Positions as pictures. Importing this package needs Pillow."""

from ohhell_env.plumbing.checks import import_extra

import_extra("PIL.Image", "render")

from ohhell_env.render.pictures.animation import animation  # noqa: E402
from ohhell_env.render.pictures.frame import picture  # noqa: E402

__all__ = ["animation", "picture"]
