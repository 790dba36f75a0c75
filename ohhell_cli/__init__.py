"""The `ohhell` command."""

from ohhell_cli._main import main

__all__ = ["main"]
