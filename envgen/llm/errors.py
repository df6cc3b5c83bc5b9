"""The ways in which a model call ends without a reply. None of them is the model's answer."""

from envgen.errors import EnvgenError


class ModelError(EnvgenError):
    """The provider failed this request, even after retries."""


class ModelUnavailable(ModelError):
    """No request can succeed: the server is unreachable, or refuses the key or the model."""


class PromptTooLong(ModelError):
    """The messages do not fit the model's context."""


class BadReply(ModelError):
    """The model answered, but never in the form that was asked for."""


class BudgetSpent(EnvgenError):
    """The next request could pass the token budget, so it was not sent."""


class Waiting(EnvgenError):
    """The request is in the batch file, and its result has not come yet."""

    exit_code = 3
