"""Keeps a SQLite table of every event and every void, each once, however often it is killed.

TURNLOG_REDIS=$(turnlog url) python examples/mirror.py events.db
"""

import argparse
import asyncio
import json
import os
import sqlite3

from turnlog.client import Client

SCHEMA = """
CREATE TABLE IF NOT EXISTS events (match TEXT, version INTEGER, type TEXT, body TEXT);
CREATE TABLE IF NOT EXISTS versions (match TEXT PRIMARY KEY, version INTEGER);
CREATE TABLE IF NOT EXISTS voids (match TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS place (one INTEGER PRIMARY KEY, cursor TEXT);
INSERT OR IGNORE INTO place VALUES (1, NULL);
"""


async def mirror(url: str, namespace: str, database: sqlite3.Connection) -> None:
    def seen(match: str) -> int:
        row = database.execute("SELECT version FROM versions WHERE match = ?", [match]).fetchone()
        return row[0] if row else 0

    database.executescript(SCHEMA)
    [cursor] = database.execute("SELECT cursor FROM place").fetchone()
    async with Client(url, namespace=namespace) as client:
        async for commit in client.commits(cursor, seen):
            key = (commit.match, commit.version)
            with database:  # One transaction holds the data and how far it has come.
                rows = [(*key, event["type"], json.dumps(event)) for event in commit.events]
                database.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)
                database.execute("REPLACE INTO versions VALUES (?, ?)", key)
                if commit.voided:
                    database.execute("REPLACE INTO voids VALUES (?)", [commit.match])
                database.execute("UPDATE place SET cursor = ?", [commit.cursor])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", nargs="?", default=os.environ.get("TURNLOG_REDIS"))
    parser.add_argument("file")
    parser.add_argument("--namespace", default="turnlog")
    given = parser.parse_args()
    if not given.url:
        parser.error("give the server's URL, or set TURNLOG_REDIS")
    asyncio.run(mirror(given.url, given.namespace, sqlite3.connect(given.file)))
