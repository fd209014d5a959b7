"""`turnlog webhooks`."""

from turnlog.cli.output import emit, say
from turnlog.errors import TurnlogError
from turnlog.launch.roles import reach
from turnlog.roles.projector.desk import list_webhooks
from turnlog.runtime.settings import HERE, Location


def webhooks(
    *, resend: bool = False, discard: bool = False, json: bool = False, location: Location = HERE
) -> None:
    """List the oldest webhooks that are owed, or that have been given up on.

    Parameters
    ----------
    resend
        Send again, now, every one that has failed or been given up on.
    discard
        Forget them all, and all news so far. Use it after turning webhooks off.
    json
        Report as JSON.
    """
    if resend and discard:
        raise TurnlogError("give either --resend or --discard")
    with reach(location) as store:
        record = store.archive.webhooks
        if resend or discard:
            verb = "resent" if resend else "discarded"
            count = record.resend(store.clock.now()) if resend else record.discard()
            return emit({verb: count}) if json else say(f"{verb.title()}: {count}.")
        listed = list_webhooks(store)
    if json:
        return emit(listed)
    for each in listed.webhooks:
        state = "owed" if each.due is not None else "given up"
        failures = f" after {each.attempts} attempts: {each.cause}" if each.attempts else ""
        say(f"{each.id} {each.type} {each.about}: {state}{failures}")
    return say(f"Owed: {listed.counts.owed}. Given up: {listed.counts.given_up}.")
