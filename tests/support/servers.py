"""Real servers and real role processes, on loopback."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import redis

from tests.support.waiting import until
from turnlog.launch import children
from turnlog.launch.binary import server_binary
from turnlog.launch.embedded import free_port

TURNLOG = [sys.executable, "-m", "turnlog"]
DEPLOY = Path(__file__).parents[2] / "deploy/redis"
VARIABLES = {
    "turnlog": "SERVICE_PASSWORD",
    "integrator": "INTEGRATOR_PASSWORD",
    "gateway": "GATEWAY_PASSWORD",
    "backup": "BACKUP_PASSWORD",
    "replica": "REPLICA_PASSWORD",
    "admin": "ADMIN_PASSWORD",
}
PASSWORDS = {user: f"s3cret-{user}" for user in VARIABLES}


def environment(**variables):
    """`serve` runs one of each role, however many cores the machine has."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("TURNLOG_")}
    return inherited | {"TURNLOG_WORKERS": "1", "TURNLOG_GATEWAYS": "1"} | variables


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
    """The server that deploy/ starts, with its settings and its users.

    `url` logs in as the roles do, and `redis` is the administrator's connection.
    """

    def __init__(self, folder, *settings, binary=None, deploy=DEPLOY, **variables):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.url = self.url_for("turnlog")
        self.binary = str(binary or server_binary())
        self.deploy = shutil.copytree(deploy, folder / "deploy", dirs_exist_ok=True)
        """A copy, because a server that Sentinel manages rewrites its settings."""
        self.variables = {name: PASSWORDS[user] for user, name in VARIABLES.items()} | variables
        self.settings = ["bind 127.0.0.1", f"port {self.port}", f"dir {folder}", *settings]
        self.redis = self.login("admin")
        self.start()

    def url_for(self, user):
        return f"redis://{user}:{PASSWORDS[user]}@{self.address}"

    def login(self, user):
        return redis.Redis.from_url(self.url_for(user), protocol=2, retry=None)

    def command(self):
        flags = [word for setting in self.settings for word in f"--{setting}".split()]
        return ["sh", str(self.deploy / "start.sh"), *flags]

    def start(self):
        variables = environment(SERVER=self.binary, TMPDIR=str(self.folder), **self.variables)
        with (self.folder / "server.log").open("ab") as log:
            self.process = children.spawn(self.command(), stdout=log, stderr=log, env=variables)
        until(self._answers)

    def _answers(self):
        assert self.process.poll() is None, (self.folder / "server.log").read_text()
        try:
            return self.redis.ping()
        except redis.AuthenticationError:
            return True
        except redis.RedisError:
            return False

    def kill(self):
        self.process.kill()
        children.stop([self.process])

    def restart(self):
        self.kill()
        self.start()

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
        with contextlib.closing(self.popen.stdin):
            return self.popen.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
