"""The two failures that a user can mend. Their messages are shown as they are."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where it can, what to do."""


class ModelUnavailable(RuntimeError):
    """A model that is neither on this machine nor to be had from the hub."""
