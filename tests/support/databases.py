"""Throwaway databases, and their contents in a form that can be compared."""

import shutil
import uuid

from sqlalchemy import create_engine, make_url, text

from wsddb.storage import tables


class Sqlite:
    name = "sqlite"

    def __init__(self, folder):
        self._folder = folder

    def blank(self):
        return str(self._folder / f"{uuid.uuid4().hex}.sqlite")

    def fresh(self):
        return shutil.copy(self.template, self.blank())


class Postgres:
    name = "postgres"

    def __init__(self, url):
        self._url = make_url(url)
        driver = self._url.set(drivername="postgresql+psycopg")
        self._engine = create_engine(driver, isolation_level="AUTOCOMMIT")
        self._made = []

    def execute(self, statement):
        with self._engine.connect() as connection:
            connection.exec_driver_sql(statement)

    def blank(self, template="template0"):
        self._made.append(f"test_{uuid.uuid4().hex}")
        self.execute(f"CREATE DATABASE {self._made[-1]} TEMPLATE {template}")
        return self._url.set(database=self._made[-1]).render_as_string(hide_password=False)

    def fresh(self):
        return self.blank(make_url(self.template).database)

    def drop_all(self):
        for name in self._made:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")
        self._engine.dispose()


def rows(db, query, **parameters):
    with db.store.read() as connection:
        return [tuple(row) for row in connection.execute(text(query), parameters)]


def learned(db):
    """Every table of counts. They hold no ids that depend on the order of ingestion."""
    names = [name for name in tables.metadata.tables if name.endswith("_counts")]
    return {name: sorted(rows(db, f"SELECT * FROM {name}")) for name in names}
