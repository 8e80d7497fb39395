"""A refusal that an option settles."""

from collections.abc import Sequence


class OptionError(ValueError):
    """Input that is ambiguous until an option is given.

    Args:
        message: The cause and the fix.
        option: The name of the keyword argument that settles it, such as "actual".
        candidates: The values that it could take, such as column names. Empty if they cannot be listed.
    """

    def __init__(self, message: str, option: str = "", candidates: Sequence[object] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.candidates = list(candidates)
