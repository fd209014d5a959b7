"""What a move and a match cost in bytes: `python -m benchmarks.storage`."""

from benchmarks import sockets
from benchmarks.rig import for_each, lasting_bytes, serving, show
from benchmarks.workload import plain_tiles
from tests.support.waiting import until
from turnlog.client import Client

MATCHES = 1000


def bytes_logged() -> None:
    """The append-only file is not rewritten meanwhile, so that its growth can be read off."""
    with serving(*sockets.FLAGS) as rig:
        rig.admin.config_set("auto-aof-rewrite-percentage", 0)
        sockets.load(rig, plain_tiles(), seconds=2)
        moves = 12 * rig.store.events.count()
        show("a move with views", {"bytes_logged": rig.admin.info()["aof_current_size"] / moves})


def ended_size() -> None:
    """Until it is archived. Both seats have named players."""
    scripts = plain_tiles()

    async def play(client: Client, number: int) -> None:
        script, seats = scripts[number % len(scripts)], [{"player": f"{s}{number}"} for s in "ab"]
        (await client.send(f"m{number}", script.create | {"seats": seats})).unwrap()
        for seat, command in (*script.opening, *script.moves):
            (await client.send(f"m{number}", command, seat=seat)).unwrap()

    with serving() as rig:
        before = lasting_bytes(rig.admin)
        for_each(rig.url, MATCHES, play)
        until(lambda: rig.store.archive.results.count() == MATCHES)
        show("an ended match", {"redis_bytes": (lasting_bytes(rig.admin) - before) / MATCHES})


if __name__ == "__main__":
    bytes_logged()
    ended_size()
