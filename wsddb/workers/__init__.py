"""The costly work on blocks (parsing and encoding), in order, on as many cores as help.

Workers never see the database. One process reads it, so a run sees a single state of it.
"""

from wsddb.workers.preparer import Prepared, Preparer
from wsddb.workers.schedule import Workers

__all__ = ["Prepared", "Preparer", "Workers"]
