"""Tells a refusal of bad input from a fault in our own code, though both may be a ValueError or a TypeError."""

import dis


def is_refusal(error: BaseException) -> bool:
    """Whether a `raise` statement of ours made the error, and not Python or a library that we misused."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if last is None:
        return False
    is_ours: bool = last.tb_frame.f_globals.get("__name__", "").startswith("ohhell_")
    return is_ours and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
