"""A long history, written straight into the archive's tables.

Each match has its own summary, result and index entries. Its log is a copy of one of a few real
ones, so it can be read but not audited.
"""

import functools
import itertools
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from msgspec.json import encode
from msgspec.structs import replace
from sqlalchemy import Connection, Table

from benchmarks.workload import placing
from turnlog import catalog
from turnlog.conformance.trial import Trial
from turnlog.operations.rebuild import ALL
from turnlog.store.archive import schema
from turnlog.store.archive.ratings import Progress
from turnlog.store.archive.sql import set_checkpoints
from turnlog.store.server.keys import mark_of
from turnlog.store.store import Store
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.match.commands import Resign
from turnlog_domain.matches.messages import MatchResult, result_of
from turnlog_projections import matches as listed
from turnlog_projections.ratings import Rating

PAGE = 10_000
START = 1_700_000_000_000
GAMES = ("shields",) + ("tiles", "tiles", "duel") * 333
"""A shields match has about 300 commits, and the others have 15."""
TABLES = (schema.logs, schema.chunks, schema.changes, schema.results, schema.rows, schema.tags)

_player_tag = functools.cache(listed.player_tag)
_label_tag = functools.cache(listed.label_tag)


class Template(NamedTuple):
    header: bytes
    chunk: bytes
    summary: listed.Summary
    result: MatchResult


def match_id(number: int) -> str:
    """Ids come in no order, as real ones do."""
    return f"{zlib.crc32(b'%d' % number):08x}-{number}"


def fill(store: Store, matches: int, players: int) -> None:
    """The archive must be new. Its indexes are dropped meanwhile, which is quicker."""
    models, sql = store.archive.models, store.archive.link.sql()
    generations = {name: models.start(name, each.version, "serving") for name, each in ALL.items()}
    indexes = [index for table in TABLES for index in table.indexes]
    made = _matches(matches, players)
    with sql.reading() as connection:
        if sql.file:
            connection.exec_driver_sql("PRAGMA cache_size = -2000000")
            connection.exec_driver_sql("PRAGMA journal_mode = OFF")
        else:
            connection.exec_driver_sql("SET maintenance_work_mem = '1GB'")
        connection.exec_driver_sql("BEGIN")
        for index in indexes:
            index.drop(connection)
        while page := list(itertools.islice(made, PAGE)):
            for table, rows in _rows(store, generations["matches"].id, page, players).items():
                _insert(connection, table, rows)
            _mark(store, (summary.match for _, _, summary in page))
        for index in indexes:
            index.create(connection)
        for name in ("changes", *(each.checkpoint for each in generations.values())):
            set_checkpoints(connection, name, dict.fromkeys(store.partitions, 2 * matches))
        connection.exec_driver_sql("COMMIT")
    sql.close()
    _rate(store, matches, players)
    if not sql.file:
        with sql.reading() as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")  # As autovacuum would.


def _template(game: str) -> Template:
    trial = placing(game) if game == "tiles" else Trial(catalog.game_named(game), {}, 2, game)
    for seat, _ in trial.moves():
        if game == "duel" and len(trial.lines) == 14:
            trial.send(seat, Resign())
            break
    chunk, match = zlib.compress(b"\n".join(trial.lines)), trial.match
    return Template(canonical(match.header), chunk, listed.summary_of(match), result_of(match))


def _matches(count: int, players: int) -> Iterator[tuple[int, Template, listed.Summary]]:
    """Three in five are private, and one in fifty is aborted. `p0` plays in one in a hundred."""
    templates, draw = {game: _template(game) for game in set(GAMES)}, Random(0).random
    for number in range(count):
        template, first = templates[GAMES[number % len(GAMES)]], int(draw() * (players - 1))
        cup = int(draw() * 1000)
        summary = replace(
            template.summary,
            match=match_id(number),
            status="aborted" if draw() < 0.02 else "finished",
            created=START + number,
            players=("p0" if draw() < 0.01 else f"p{first}", f"p{first + 1}"),
            labels={"region": f"r{cup % 4}", "cup": f"c{cup}"},
            private=draw() < 0.6,
        )
        yield number, template, summary


def _rows(
    store: Store, generation: int, page: list[tuple[int, Template, listed.Summary]], players: int
) -> dict[Table, list[tuple[object, ...]]]:
    """In the order of each table's columns."""
    logs, chunks, changes, results, rows, tags = tables = [[] for _ in TABLES]
    for number, template, summary in page:
        id, version, head = summary.match.encode(), summary.version, template.result.head.encode()
        result = replace(template.result, match=summary.match, players=summary.players)
        logs.append((id, version, head, template.header, None))
        chunks.append((id, 0, template.chunk))
        changes.append((b"", id, store.partition_of(summary.match), 2 * number + 1, version, head))
        if number < players:
            player = f"p{number}"
            shard = store.partition_of(player)
            changes.append((b"player", player.encode(), shard, 2 * number + 2, 1, head))
        results.append((number + 1, id, b"%d-0" % summary.created, encode(result), True, None))
        rows.append((generation, b"rows", id, encode(summary)))
        place = generation, listed.position(summary).encode()
        facts = summary.private, summary.game.encode(), summary.status.encode()
        labels = itertools.starmap(_label_tag, summary.labels.items())
        own = (listed.EVERY_MATCH, *map(_player_tag, summary.players), *labels)
        tags += [(*place, tag, *facts) for tag in own]
    return dict(zip(TABLES, tables, strict=True))


def _insert(connection: Connection, table: Table, rows: list[tuple[object, ...]]) -> None:
    driver = connection.connection.driver_connection
    if connection.dialect.name == "sqlite":
        driver.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(table.c))})", rows)
        return
    types = [column.type.compile(connection.dialect).lower() for column in table.c]
    with driver.cursor().copy(f"COPY {table} FROM STDIN (FORMAT BINARY)") as copy:
        copy.set_types(types)
        for row in rows:
            copy.write_row(row)


def _mark(store: Store, matches: Iterable[str]) -> None:
    marks = defaultdict(list)
    for match in matches:
        marks[store.database.keys_of(match).used("match")].append(mark_of(match))
    store.database.ask_all([("SADD", key, *each) for key, each in marks.items()])


def _rate(store: Store, matches: int, players: int) -> None:
    """Everyone is on the tiles ladder, and a fifth on each other. A third share the last rating."""
    random = Random(0)
    for game in set(GAMES):
        numbers = range(players if game == "tiles" else players // 5)
        for start in numbers[::PAGE]:
            skills = {n: random.uniform(15, 45) if n % 3 else 15 for n in numbers[start:][:PAGE]}
            page = [Rating(game, f"p{n}", mu, 5, mu - 15, 20) for n, mu in skills.items()]
            with store.archive.ratings.ledger() as ledger:
                ledger.write(page, {}, is_draft=False)
                ledger.set_progress(Progress(matches))
