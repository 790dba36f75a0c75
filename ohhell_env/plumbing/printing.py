"""Plain text for a terminal."""

import unicodedata


def columns(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def printable(text: str) -> str:
    """Somebody else's text, with an escape for each character that could steer a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in unicodedata.normalize("NFC", text))
