"""Real servers and real role processes, on loopback."""

import contextlib
import json
import os
import signal
import subprocess
import sys

import redis

from tests.support.waiting import until
from turnlog.runtime import children
from turnlog.runtime.binary import server_binary
from turnlog.runtime.embedded import free_port

TURNLOG = [sys.executable, "-m", "turnlog"]


def environment(**variables):
    return {k: v for k, v in os.environ.items() if not k.startswith("TURNLOG_")} | variables


def turnlog(*arguments, stdin=None, cwd=None, **variables):
    """Run the command to its end."""
    done = subprocess.run(
        [*TURNLOG, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env=environment(**variables),
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


class Server:
    def __init__(self, folder, *settings, binary=None, sentinel=False):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        usual = [] if sentinel else ['save ""', "appendonly yes", "appendfsync no"]
        place = ["bind 127.0.0.1", f"port {self.port}", f"dir {folder}"]
        (folder / "server.conf").write_text("\n".join([*usual, *settings, *place, ""]))
        flags = ["--sentinel"] if sentinel else []
        self.command = [str(binary or server_binary()), str(folder / "server.conf"), *flags]
        self.redis = redis.Redis(port=self.port, host="127.0.0.1", protocol=2, retry=None)
        self.start()

    def start(self):
        with (self.folder / "server.log").open("ab") as log:
            self.process = children.spawn(self.command, stdout=log, stderr=log)
        until(self._answers)

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "server.log").read_text()
        try:
            return self.redis.ping()
        except (redis.AuthenticationError, redis.exceptions.NoPermissionError):
            return True
        except redis.RedisError:
            return False

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.redis.close()


class Process:
    """One role, or `serve`, with its standard error kept in a file."""

    def __init__(self, log, *arguments, command=TURNLOG, **variables):
        self.log = log
        self._command = [*command, *map(str, arguments)]
        self._environment = environment(**variables)
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.popen = children.spawn(
                self._command, stdout=subprocess.PIPE, stderr=log, env=self._environment
            )

    @property
    def pid(self):
        return self.popen.pid

    def said(self):
        return self.log.read_text()

    def announcement(self):
        """Where `serve --json` says to connect."""
        line = self.popen.stdout.readline()
        assert line, self.said()
        return json.loads(line)

    def send(self, number):
        self.popen.send_signal(number)

    def stop(self, number=signal.SIGTERM):
        with contextlib.suppress(ProcessLookupError):
            self.send(signal.SIGCONT)
            self.send(number)
        self.popen.stdout.close()
        return self.popen.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
