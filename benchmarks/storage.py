"""What a move and a match cost in bytes: `python -m benchmarks.storage`."""

import msgspec

from benchmarks import queues, sockets
from benchmarks.rig import serving, show
from benchmarks.workload import plain_tiles
from tests.support.waiting import until


def bytes_logged() -> None:
    """The append-only file is not rewritten meanwhile, so that its growth can be read off."""
    with serving(*sockets.FLAGS) as rig:
        rig.admin.config_set("auto-aof-rewrite-percentage", 0)
        sockets.load(rig, plain_tiles(), seconds=2)
        moves = 12 * rig.store.events.count()
        show("a move with views", {"bytes_logged": rig.admin.info()["aof_current_size"] / moves})


def archived_size() -> None:
    """Every key but the feed and the replies, which are capped. Both seats have named players."""
    scripts = [
        each._replace(create=each.create | {"seats": [{"player": f"a{n}"}, {"player": f"b{n}"}]})
        for n, each in enumerate(plain_tiles())
    ]
    for flags in (("--archive-after-seconds", 0), ()):
        with serving(*flags) as rig:
            queues.load(rig, scripts, seconds=2)
            for row in rig.store.archive.models.rows(
                "matches", "rows", list(rig.store.events.matches())
            ):
                if (summary := msgspec.json.decode(row))["result"] is None:
                    abort = {
                        "id": "a",
                        "match": summary["match"],
                        "command": {"type": "AbortMatch"},
                    }
                    rig.store.commands.submit([(summary["match"], msgspec.json.encode(abort))])
            matches = rig.store.events.count()
            until(lambda rig=rig, matches=matches: rig.store.archive.results.count() == matches)
            if flags:
                until(lambda rig=rig: not rig.bytes_in("*:ended"), seconds=300)
            rig.caught_up()
            kept = rig.bytes_in("*") - rig.bytes_in("*:feed") - rig.bytes_in("*:replies:*")
            title = "an archived match" if flags else "an ended match"
            show(
                title, {"bytes": kept / matches, "read_models": rig.bytes_in("*:live:*") / matches}
            )


if __name__ == "__main__":
    bytes_logged()
    archived_size()
