"""The only package that speaks to the database. Others pass its connections along unopened."""

from sqlalchemy import Connection

from wsddb.storage.store import Store, cached, revision

__all__ = ["Connection", "Store", "cached", "revision"]
