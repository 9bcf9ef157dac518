"""The errors that a user can mend."""


class InputError(Exception):
    """A file, call or option was refused. The message names the cause and the remedy."""


class BodyTooLarge(InputError):
    pass
