"""A SQLAlchemy engine over a warehouse's views."""

import threading

import sqlalchemy
from duckdb_sqlalchemy import ConnectionWrapper

from famhouse.core.resources import Resources
from famhouse.schema.views import public_views
from famhouse.store.catalog import comment_on
from famhouse.store.folder import Folder
from famhouse.store.history import open_snapshot
from famhouse.store.session import Session


class _Connection(ConnectionWrapper):
    """A connection that keeps its session, and so its snapshot's files, for as long as it lives."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.connection.cursor())
        self._session = session


def create_engine(folder: Folder, resources: Resources) -> sqlalchemy.Engine:
    """An engine whose every new connection reads the newest snapshot.

    It is built from the manifest, so it works wherever the folder is, and whatever root it was published for.
    """
    lock, newest = threading.Lock(), _described(open_snapshot(folder, resources))

    def connect() -> _Connection:
        nonlocal newest
        with lock:
            # Binding every view takes a while, so the connections to one snapshot share a session.
            if newest.manifest.snapshot != folder.current():
                newest = _described(open_snapshot(folder, resources))
            return _Connection(newest)

    # A pool would keep connections to an old snapshot.
    return sqlalchemy.create_engine("duckdb://", creator=connect, poolclass=sqlalchemy.NullPool)


def _described(session: Session) -> Session:
    session.create_views("show tables")
    for name in public_views():
        comment_on(session.connection, "view", name)
    return session
