"""`turnlog token`."""

from typing import Annotated

from cyclopts import Parameter, validators

from turnlog.cli.output import say
from turnlog.errors import TurnlogError
from turnlog.gateway import staff
from turnlog.gateway.tokens import check_key

Hours = Annotated[int, Parameter(validator=validators.Number(gte=1, lte=24 * 366))]


def token(actor: str, *, backend_key: str, support: bool = False, hours: Hours = 8) -> None:
    """Print a token for the routes under /api/backend, or for the support console.

    Parameters
    ----------
    actor
        Who will use it. Their commands are logged under this name.
    backend_key
        The gateway's --backend-key.
    support
        Allow only what the support desk may do.
    hours
        How long the token lasts.
    """
    check_key(backend_key, "back end's key")
    if not (0 < len(actor) <= 256 and actor.isprintable()):
        raise TurnlogError("the actor's name needs 1 to 256 printable characters")
    say(staff.token_for(staff.Sender(actor, support), backend_key, hours * 3600))
