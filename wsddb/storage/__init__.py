"""The only package that speaks to the database. Others pass its connections along unopened."""

from sqlalchemy import Connection

from wsddb.storage import verb_tables
from wsddb.storage.store import Store, revision

__all__ = ["Connection", "Store", "revision", "verb_tables"]
