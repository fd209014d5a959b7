"""The name of every key. All of one partition's keys share a hash tag, and so a Cluster slot."""

import hashlib
import re
import zlib

from turnlog.errors import TurnlogError
from turnlog_domain.aggregates import Audience
from turnlog_domain.aggregates.streams import address_of

LEASED_ROLES = ("worker", "effects", "projector", "bots", "archive", "matchmaker")


def partition_of(name: str, partitions: int) -> int:
    """`name` is a match's id, or a kind and an id such as `void/m1`, which goes by that id."""
    return zlib.crc32(name.split("/", 1)[-1].encode()) % partitions


class Keys:
    def __init__(self, namespace: str) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_.:-]{1,64}", namespace):
            raise TurnlogError("the namespace must be 1 to 64 of A-Z a-z 0-9 _ . : -")
        self.namespace = namespace
        self.meta = f"{namespace}:meta"
        self.queries = f"{namespace}:queries"
        self.results = f"{namespace}:results"
        self.dead = f"{namespace}:dead"
        self.packs = f"{namespace}:packs"
        """The operator's packs, by `game/name`."""
        self.packs_changed = f"{namespace}:packs-changed"
        self.archive = f"{namespace}:archive"
        """The installation's id, the archive's address, and the machine that is using its file."""
        self.published = f"{namespace}:{{{self.results}}}:published"
        """The matches in Redis whose results are out. Its tag puts it in the results' slot."""
        self.results_marks = f"{namespace}:{{{self.results}}}:marks"
        """What is written in that slot so as to wait for its replicas."""
        self.seal_key = f"{namespace}:seal-key"
        """The private key that was made because the workers were given none."""
        self.dissent = f"{namespace}:seal-dissent"
        self.rewritten = f"{namespace}:rewritten"
        """For each server, when it was last told to rewrite its append-only file."""
        self.gateway_seen = self.gateway("{roster}:seen")
        """When a gateway last said that it was there. Its tag lets a role's heartbeat read it."""
        self.dramatiq = f"{namespace}:{{dramatiq}}"

    def replies(self, name: str) -> str:
        return f"{self.namespace}:replies:{name}"

    def passed_on(self, why: str) -> str:
        """A stream of commands that workers have left to the query side."""
        return f"{self.namespace}:passed-on:{why}"

    def members(self, role: str) -> str:
        return f"{self.namespace}:{{roster}}:{role}"

    def needs(self, role: str) -> str:
        """For each partition, the game and rules version that its owner must have."""
        return f"{self.namespace}:{{roster}}:{role}:needs"

    def wake(self, role: str) -> str:
        """A channel, not a key."""
        return f"{self.namespace}:wake:{role}"

    def attendance(self, digest: str) -> str:
        """A player's or an origin's record of no-shows. It is in no partition."""
        return f"{self.namespace}:attendance:{digest}"

    def gateway(self, name: str) -> str:
        return f"{self.namespace}:gateway:{name}"

    def partition(self, number: int) -> "PartitionKeys":
        return PartitionKeys(f"{self.namespace}:{{{number}}}", self.gateway(f"{{{number}}}"))


class PartitionKeys:
    def __init__(self, prefix: str, for_gateways: str) -> None:
        """Both prefixes have the same tag. The gateway's Redis user may read under the second."""
        self._prefix = prefix
        self.commands = f"{prefix}:commands"
        self.feed = f"{prefix}:feed"
        self.state = f"{prefix}:state"
        """The cursor, the last batch's replies, when each role was last there, and the like."""
        self.heads = f"{prefix}:heads"
        self.changes = f"{prefix}:changes"
        """Each aggregate and each void, scored by when it last changed. The recorder follows it."""
        self.packs = f"{prefix}:packs"
        self.timers = f"{prefix}:timers"
        self.bot_turns = f"{prefix}:bot-turns"
        self.endings = f"{prefix}:endings"
        """Results on their way to the results stream."""
        self.resting = f"{prefix}:resting"
        """The aggregates whose logs the archive copies, scored by when they came to rest."""
        self.voids = f"{prefix}:voids"
        self.names = f"{prefix}:names"
        """Every player's stream, with their name or else nothing."""
        self.other_notes = f"{prefix}:notes"
        self.seeks = f"{prefix}:seeks"
        """Those that wait to be paired, scored like changes."""
        self.pairings = f"{prefix}:pairings"
        """Those that a matchmaker has begun and not finished."""
        self.bans = f"{for_gateways}:bans"
        """Banned players' streams, scored by when the ban ends."""
        self.revocations = f"{for_gateways}:revocations"
        """Players' streams, scored by when their tokens were last revoked."""
        self.restricted = f"{for_gateways}:restricted"
        """A number that changes whenever the bans or the revocations do."""

    def used(self, kind: str) -> str:
        """The mark of each aggregate of this kind that has left Redis: see `mark_of`."""
        return f"{self._prefix}:used:{kind}"

    def named(self, name: str) -> str:
        return f"{self._prefix}:{name}"

    def lease(self, role: str) -> str:
        return f"{self._prefix}:lease:{role}"

    def updates(self, audience: Audience, match: str) -> str:
        """A channel, not a key."""
        return f"{self._prefix}:updates:{audience}:{match}"

    def follower_of(self, channel: bytes) -> tuple[str, Audience]:
        """The match and the audience that a channel of updates is for."""
        audience, _, match = (
            channel.decode().removeprefix(f"{self._prefix}:updates:").partition(":")
        )
        return match, int(audience) if audience.isdigit() else audience

    def set_aside(self, role: str) -> str:
        """The matches that a role could not deal with, each with the cause."""
        return f"{self._prefix}:set-aside:{role}"

    def log(self, match: str) -> str:
        return f"{self._prefix}:log:{match}"

    def snapshot(self, match: str) -> str:
        return f"{self._prefix}:snapshot:{match}"

    def tasks(self, queue: str) -> str:
        """The matchmaker's, scored by when they are due."""
        return f"{self._prefix}:tasks:{queue}"

    def trace(self, stream: str) -> str:
        return f"{self._prefix}:trace:{stream}"

    def held(self, stream: str) -> str:
        """Commands that wait for a pairing's outcome, or for a log to come from the archive."""
        return f"{self._prefix}:held:{stream}"

    def outcomes(self, stream: str) -> str:
        """Of the ids that made no commit."""
        return f"{self._prefix}:refused:{stream}"

    def notes(self, stream: str) -> str:
        """The hash that has what an aggregate keeps beside its log."""
        kind, _ = address_of(stream)
        return (
            self.voids if kind == "match" else self.names if kind == "player" else self.other_notes
        )


def mark_of(stream: str) -> bytes:
    """The twelve bytes that Redis keeps of an archived aggregate: its CRC-32, and a digest."""
    crc = partition_of(stream, 2**32).to_bytes(4)
    return crc + hashlib.blake2b(stream.encode(), digest_size=8).digest()
