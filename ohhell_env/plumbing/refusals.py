"""The errors that refuse a user's input. Any other error that our code raises is a fault of ours."""


class RefusalError(Exception):
    """Its message says all that the user needs, so the command line shows it without a traceback."""


class BadValueError(RefusalError, ValueError):
    pass


class BadTypeError(RefusalError, TypeError):
    pass
