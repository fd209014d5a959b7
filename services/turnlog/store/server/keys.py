"""The name of every key. All of one partition's keys share a hash tag, and so a Cluster slot."""

import re
import zlib

from turnlog.errors import TurnlogError
from turnlog_domain.aggregates import Audience
from turnlog_domain.aggregates.streams import address_of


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
        self.archives = f"{namespace}:archives"
        """The URL of each archive that has been written to, scored by when it last was."""
        self.published = f"{namespace}:{{{self.results}}}:published"
        """The matches that are in the results stream. Its tag puts it in that stream's slot."""
        self.exposed = f"{namespace}:exposed"
        """Matches that were found in the archive while their logs had not ended."""
        self.seal_key = f"{namespace}:seal-key"
        """The private key that was made because the workers were given none."""
        self.dissent = f"{namespace}:seal-dissent"
        self.rewritten = f"{namespace}:rewritten"
        """For each server, when it was last told to rewrite its append-only file."""
        self.serving = f"{namespace}:projections"
        """For each installed projection, the version that answers queries."""
        self.dramatiq = f"{namespace}:{{dramatiq}}"
        self.ratings = ProjectionKeys(f"{namespace}:{{ratings}}")

    def replies(self, name: str) -> str:
        return f"{self.namespace}:replies:{name}"

    def passed_on(self, why: str) -> str:
        """A stream of commands that workers have left to the query side."""
        return f"{self.namespace}:passed-on:{why}"

    def members(self, role: str) -> str:
        return f"{self.namespace}:{{members}}:{role}"

    def needs(self, role: str) -> str:
        """For each partition, the game and rules version that its owner must have."""
        return f"{self.namespace}:{{members}}:{role}:needs"

    def wake(self, role: str) -> str:
        """A channel, not a key."""
        return f"{self.namespace}:wake:{role}"

    def gateway(self, name: str) -> str:
        return f"{self.namespace}:gateway:{name}"

    def partition(self, number: int) -> "PartitionKeys":
        return PartitionKeys(f"{self.namespace}:{{{number}}}")


class PartitionKeys:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self.commands = f"{prefix}:commands"
        self.feed = f"{prefix}:feed"
        self.state = f"{prefix}:state"
        """The cursor, the last batch's replies, and when each role was last there."""
        self.heads = f"{prefix}:heads"
        self.changes = f"{prefix}:changes"
        """Every match, scored by when it last changed, and each void. Projections follow this."""
        self.packs = f"{prefix}:packs"
        self.timers = f"{prefix}:timers"
        self.bot_turns = f"{prefix}:bot-turns"
        self.endings = f"{prefix}:endings"
        """Results on their way to the results stream."""
        self.ended = f"{prefix}:ended"
        """Matches on their way to the archive."""
        self.archived = f"{prefix}:archived"
        self.voids = f"{prefix}:voids"
        self.names = f"{prefix}:names"
        """Every player's stream, with their name or else nothing."""
        self.other_notes = f"{prefix}:notes"
        self.seeks = f"{prefix}:seeks"
        """Those that wait to be paired, scored like changes."""
        self.pairings = f"{prefix}:pairings"
        """Those that a matchmaker has begun and not finished."""
        self.projections = ProjectionKeys(prefix)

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
        return f"{self._prefix}:{'unfolded' if role == 'projector' else f'set-aside:{role}'}"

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
        """A player's commands that wait for a pairing to succeed or fail."""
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


class ProjectionKeys:
    """One generation of read models: the live one, or the `next` that a rebuild is filling."""

    def __init__(self, prefix: str, generation: str = "live") -> None:
        self._prefix = prefix
        self._generation = generation
        self.checkpoints = self.table("checkpoints")

    @property
    def next(self) -> "ProjectionKeys":
        return ProjectionKeys(self._prefix, "next")

    def table(self, name: str) -> str:
        return f"{self._prefix}:{self._generation}:{name}"
