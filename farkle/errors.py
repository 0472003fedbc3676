"""The errors that a player may see. Each names the cause and, where it can, the next step."""


class FarkleError(Exception):
    """Something failed, through no fault in what was typed. Exit status 1."""


class BadInput(FarkleError):
    """A typed value or a file can't be understood. Exit status 2."""


class IllegalAction(FarkleError):
    """A move was understood, but the rules don't allow it now."""
