"""The `ohhell` command."""

from ohhell_cli.app import main

__all__ = ["main"]
