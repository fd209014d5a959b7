"""One way of playing, measured once on a fresh server: `python benchmarks/ways.py WAY SECONDS`.

It takes `benchmarks` from the current folder, so that a release is measured with its own load.
"""

import json
import sys

FOLLOWS = {
    "events": {"views": False},
    "views": {"words": False},
    "words": {},
    "web app": {"labels": False},
}


def measure(way: str, seconds: float) -> dict[str, float]:
    from benchmarks import queues, sockets
    from benchmarks.rig import serving
    from benchmarks.workload import plain_tiles

    scripts = plain_tiles()
    if way in FOLLOWS:
        with serving(*sockets.FLAGS) as rig:
            return sockets.load(rig, scripts, seconds=seconds, **FOLLOWS[way])
    load, matches, flags, server = {
        "raw": (queues.raw_load, 200, (), {}),
        "client": (queues.load, 200, (), {}),
        "lone": (queues.load, 1, (), {}),
        "two workers": (queues.raw_load, 200, ("--workers", 2), {}),
        "fsync": (queues.load, 200, (), {"fsync": "always"}),
        "replica": (queues.load, 200, (), {"replica": True}),
    }[way]
    with serving(*flags, **server) as rig:
        return load(rig, scripts, matches, seconds)


if __name__ == "__main__":
    sys.path[0] = ""
    print(json.dumps(measure(sys.argv[1], float(sys.argv[2]))))
