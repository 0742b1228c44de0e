"""The failure that a user is told about in one line, with no traceback."""


class RuledexError(Exception):
    """Something could not be done. The message names the file or input, and the cause."""
