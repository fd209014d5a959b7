"""Starting processes that cannot outlive us."""

import contextlib
import subprocess
from collections.abc import Sequence
from typing import Any

# The shell leaves a watcher behind and then becomes the command, which so keeps the process id.
# The watcher reads a pipe that only we can write to, and the system closes that pipe however we
# end. It then asks its process group to stop, and kills whatever is left after ten seconds.
# The group ignores what the system may send a background job: HUP once we end, TTOU if it writes.
_TETHER = """
trap '' HUP TTOU
{ (
    trap '' TERM
    read -r line <&3
    kill -s TERM 0
    kill -s CONT 0
    tenths=0
    while [ $((tenths += 1)) -le 100 ] && kill -0 $$; do command -p sleep 0.1; done
    kill -s KILL 0
) >/dev/null 2>&1 & } 3<&0
exec "$@" </dev/null
"""


def spawn(command: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
    """Start a child that ends when we do. Pass it to `stop` in the end, even if it has died.

    It gets its own process group, so that on Ctrl-C we stop our children in the right order. It
    stays in our session, because Linux may share the cores between sessions regardless of niceness.
    """
    tethered = ["/bin/sh", "-c", _TETHER, "turnlog", *command]
    return subprocess.Popen(tethered, stdin=subprocess.PIPE, process_group=0, **options)


def stop(children: Sequence[subprocess.Popen[bytes]], seconds: float = 10) -> None:
    for child in children:
        child.terminate()
    for child in children:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(seconds)
        child.kill()
        child.wait()
        if child.stdin:
            child.stdin.close()
