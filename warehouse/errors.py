"""The one error that users are meant to see."""


class KotokuraError(Exception):
    """Something a user can mend. The message says what is wrong, where, and what to do."""
