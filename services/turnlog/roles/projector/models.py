"""How each per-match projection is written. What it holds is in turnlog_projections."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import ClassVar, get_args

import msgspec

from turnlog.store.keys import ProjectionKeys
from turnlog.store.scripts import Argument, Transaction
from turnlog_domain.kernel.match.aggregate import BareMatch, Match
from turnlog_domain.kernel.match.lifecycle import Status
from turnlog_projections import matches, stats, views

encode = msgspec.json.Encoder().encode


class Model(ABC):
    """Gathers one pass's changes to a projection."""

    name: ClassVar[str]
    tables: ClassVar[tuple[str, ...]]

    @abstractmethod
    def add(self, bare: BareMatch, earlier: matches.Summary | None) -> None:
        """`earlier` is how this projection last saw the match, if that is known."""

    @abstractmethod
    def write(self, transaction: Transaction, keys: ProjectionKeys) -> None: ...


class Views(Model):
    name = "views"
    tables = ("views",)

    def __init__(self) -> None:
        self._rows: list[Argument] = []

    def add(self, bare: BareMatch, earlier: matches.Summary | None) -> None:
        self._rows += (bare.header.match, b"null")
        if isinstance(bare, Match):
            self._rows[-1] = encode(views.views_of(bare))

    def write(self, transaction: Transaction, keys: ProjectionKeys) -> None:
        transaction.write_all("HSET", keys.table("views"), self._rows)


class Matches(Model):
    name = "matches"
    tables = ("matches", "index")

    def __init__(self) -> None:
        self._rows: list[Argument] = []
        self._stale: list[Argument] = []
        self._entries: list[Argument] = []

    def add(self, bare: BareMatch, earlier: matches.Summary | None) -> None:
        summary = matches.summary_of(bare)
        self._rows += (summary.match, encode(summary))
        if earlier and (earlier.status, earlier.players) == (summary.status, summary.players):
            return
        former = [earlier.status] if earlier else get_args(Status)
        self._stale += matches.index_entries(summary, former)
        for entry in matches.index_entries(summary, (None, summary.status)):
            self._entries += (0, entry)

    def write(self, transaction: Transaction, keys: ProjectionKeys) -> None:
        transaction.write_all("HSET", keys.table("matches"), self._rows)
        transaction.write_all("ZREM", keys.table("index"), self._stale)
        transaction.write_all("ZADD", keys.table("index"), self._entries)


class Stats(Model):
    """An ending is a match's last change, so the checkpoint lets each be counted once."""

    name = "stats"
    tables = ("stats",)

    def __init__(self) -> None:
        self._counters: Counter[bytes] = Counter()

    def add(self, bare: BareMatch, earlier: matches.Summary | None) -> None:
        if bare.lifecycle.outcome and isinstance(bare, Match):
            self._counters.update(stats.counters_of(bare))

    def write(self, transaction: Transaction, keys: ProjectionKeys) -> None:
        for counter, count in self._counters.items():
            transaction.write("HINCRBY", keys.table("stats"), counter, count)


MODELS: tuple[type[Model], ...] = (Views, Matches, Stats)
