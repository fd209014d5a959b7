"""All that the live projections hold, for comparing them with a rebuild."""

from sqlalchemy import select

from turnlog.store.archive import schema


def read_models(service):
    archive, found = service.store.archive, {}
    with archive.link.reading() as connection:
        for name, table in (("matches", schema.rows), ("matches", schema.tags)):
            found[table.name] = serving(connection, table, archive.models.serving(name))
        counters = serving(connection, schema.counters, archive.models.serving("stats"))
        found["stats"] = {name: total for *_, name, total in counters if total}
        found["ratings"] = sorted(map(tuple, connection.execute(select(schema.ratings))))
    return found


def serving(connection, table, generation):
    rows = connection.execute(select(table).where(table.c.generation == generation.id))
    return sorted(tuple(row)[1:] for row in rows)
