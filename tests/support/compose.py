"""Compose files, run without Docker: each service is a process on a loopback address of its own."""

import contextlib
import json
import os
import random
import re
import shutil
import signal
import subprocess
from pathlib import Path

import redis

from tests.support import postgres
from tests.support.games import ROOT
from tests.support.servers import PASSWORDS, TURNLOG, VARIABLES, environment
from tests.support.topologies import SENTINEL_PASSWORD, valkey_binary
from tests.support.waiting import until
from turnlog.launch import children

SERVERS = ("redis", "replica1", "replica2")
SENTINELS = ("sentinel1", "sentinel2", "sentinel3")
SECRETS = {name: PASSWORDS[user] for user, name in VARIABLES.items()}
SECRETS["SENTINEL_PASSWORD"] = SENTINEL_PASSWORD
SECRETS["ARCHIVE_PASSWORD"] = postgres.PASSWORD
SECRETS |= {"SEAL_KEY": "5e" * 32, "SIGNING_KEY": "51" * 32}
REPLICATED = ("compose.yaml", "compose.replicated.yaml")


def services_of(files, deploy=ROOT / "deploy", **variables):
    flags = [word for file in files for word in ("-f", deploy / file)]
    command = ["docker-compose", *flags, "config", "--format", "json"]
    config = subprocess.check_output(command, env=environment(**SECRETS | variables), text=True)
    return json.loads(config.replace("$$", "$"))["services"]


class Compose:
    """A volume is a folder, whose path replaces its mount point in commands and variables."""

    def __init__(self, folder):
        self.folder = folder
        self.subnet = f"127.{random.randrange(1, 255)}.{random.randrange(256)}"
        self.running = {}
        self.postgres = None
        """It stands for the image, and keeps the volume's data itself."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill(*self.running)
        if self.postgres:
            self.postgres.__exit__()

    def load(self, deploy=ROOT / "deploy", files=REPLICATED, **variables):
        self.secrets = SECRETS | variables
        self.services = services_of(files, deploy, SUBNET=self.subnet, **variables)
        self.roles = [name for name, each in self.services.items() if each["image"] == "turnlog"]
        self.addresses = {
            name: (each["networks"]["default"] or {}).get("ipv4_address", f"{self.subnet}.{number}")
            for number, (name, each) in enumerate(self.services.items(), 128)
        }

    def volume(self, name):
        return self.folder / "volumes" / name

    def start(self, *names):
        for name in names:
            if name == "postgres":
                self.running[name] = self._start_postgres(self.services[name])
            else:
                self.running[name] = self._spawn(name, self.services[name])

    def run(self, name, command, volumes):
        """As `docker compose run` does. Gives the exit status."""
        root = self.folder / "containers" / name
        for volume, target in volumes.items():
            shutil.copytree(self.volume(volume), f"{root}{target}")
        command = [f"{root}{word}" if word.startswith("/") else word for word in command]
        process = self._spawn(name, self.services[name] | {"command": command})
        with process.stdin:
            return process.wait()

    def _spawn(self, name, service):
        address, container = self.addresses[name], self.folder / "containers" / name
        container.mkdir(parents=True, exist_ok=True)
        local = self._localiser(service, container, address)
        words = [*(service.get("entrypoint") or ()), *(service.get("command") or ())]
        command = [local(word) for word in words]
        if name in self.roles:
            command = [*TURNLOG, *command]
        else:
            command += ["--bind", address, "--bind-source-addr", address]
        variables = {key: local(value) for key, value in service["environment"].items()}
        variables = environment(SERVER=str(valkey_binary()), TMPDIR=str(container), **variables)
        with (self.folder / f"{name}.log").open("ab") as log:
            return children.spawn(command, stdout=log, stderr=log, env=variables, cwd=container)

    def _start_postgres(self, service):
        if self.postgres:
            self.postgres.start()
        else:
            given, host = service["environment"], self.addresses["postgres"]
            login = {"host": host, "port": 5432, "password": given["POSTGRES_PASSWORD"]}
            self.postgres = postgres.Postgres(*service["command"][2::2], **login)
            self.postgres.ask(f"CREATE DATABASE {given['POSTGRES_DB']}")
        return self.postgres.process

    def _localiser(self, service, container, address):
        places = {"0.0.0.0": address}
        places |= {name: self.addresses[name] for name in self.services if name not in self.roles}
        for mount in service.get("volumes", ()):
            if mount["type"] == "bind":
                place = container / Path(mount["target"]).name
                shutil.copytree(mount["source"], place, dirs_exist_ok=True)
            else:
                place = self.volume(mount["source"]) if "source" in mount else container / "unnamed"
                place.mkdir(parents=True, exist_ok=True)
            places[mount["target"]] = str(place)
        known = re.compile(rf"(?<![^ =@,])({'|'.join(map(re.escape, places))})(?![\w+-]|://)")
        return lambda text: known.sub(lambda found: places[found[0]], text)

    def kill(self, *names, number=signal.SIGKILL):
        if "postgres" in names:
            self.postgres.stop()
        for name in set(names) - {"postgres"}:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.running[name].pid, number)
        for name in names:
            self.running.pop(name).wait()

    def down(self):
        """Stop everything, and lose all but the named volumes."""
        for group in (self.roles, SENTINELS, SERVERS, ["postgres"]):
            self.kill(*self.running.keys() & group, number=signal.SIGTERM)
        shutil.rmtree(self.folder / "containers")

    def said(self, name):
        return (self.folder / f"{name}.log").read_text()

    def ask(self, name, *command):
        """A server's or a sentinel's answer, or None while it cannot give one."""
        login = {"port": 26379, "password": self.secrets["SENTINEL_PASSWORD"]}
        if name in SERVERS:
            login = {"username": "admin", "password": self.secrets["ADMIN_PASSWORD"]}
        options = {"protocol": 2, "retry": None, "decode_responses": True}
        with (
            contextlib.suppress(redis.ConnectionError),
            redis.Redis(self.addresses[name], **login, **options) as client,
        ):
            return client.execute_command(*command)

    def settled(self):
        """Wait until every running member follows one primary and could replace it, and name it."""
        return until(self._primary_of_all, 120)

    def _primary_of_all(self):
        infos = {name: self.ask(name, "INFO") or {} for name in SERVERS if name in self.running}
        primary = next((name for name in infos if infos[name].get("role") == "master"), None)
        if primary is None:
            return None
        address, replicas = self.addresses[primary], infos.keys() - {primary}
        for name in replicas:
            link = infos[name].get("master_host"), infos[name].get("master_link_status")
            if link != (address, "up"):
                return None
        sentinels = self.running.keys() & SENTINELS
        for name in sentinels:
            state = self.ask(name, "SENTINEL MASTER", "main") or {}
            if (state.get("ip"), state.get("flags")) != (address, "master"):
                return None
            promotable = {
                each["ip"]
                for each in self.ask(name, "SENTINEL SLAVES", "main")
                if each["slave-priority"] and each["master-link-status"] == "ok"
            }
            known = promotable >= {self.addresses[each] for each in replicas}
            if not known or state["num-other-sentinels"] < len(sentinels) - 1:
                return None
        return primary

    def url_for(self, user):
        sentinels = ",".join(self.addresses[name] for name in SENTINELS)
        query = f"sentinel_password={SENTINEL_PASSWORD}"
        return f"redis+sentinel://{user}:{PASSWORDS[user]}@{sentinels}/main?{query}"
