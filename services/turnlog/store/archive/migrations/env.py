"""Alembic's entry point. `Sql.migrate` hands it a connection that is inside a transaction."""

from alembic import context

context.configure(context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
