"""SQL as users give it (their own, or the name of a file in sql/), and its answers."""

from __future__ import annotations

import ast
import re
from collections import namedtuple
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from wsddb.analysis.relations import LABELS_OF_ROLE, OTHER, PREPOSITIONAL
from wsddb.analysis.words import normalise
from wsddb.errors import WsddbError
from wsddb.formats.text import storable
from wsddb.lexicons.inventory import Inventory
from wsddb.progress import Progress
from wsddb.query.sketch import find_lemma
from wsddb.storage import Connection, Store, documents, lexicons, readonly, sentences
from wsddb.storage.migrate import query_text, shipped_folder
from wsddb.storage.readonly import RowStream

ROWS_DISPLAYED = 100
POS_OF_PARAMETER = {"word": "", "head": "", "modifier": "", "verb": "v", "kind": "n"}
"""The parameters of named queries that take a lemma."""
ROLES = (*LABELS_OF_ROLE, PREPOSITIONAL, OTHER)

_NAME = re.compile(r"([\w-]+)(?:\.sql)?")
_URL = re.compile(r"(?i)\s*(postgres|\w+:?//|\S+@|(host|dbname|user|password)\s*=)")
_WHOLE_NUMBER = re.compile("[0-9]{1,9}")
# A file's opening comment describes each parameter, as in "-- :limit = 20  how many rows".
_DESCRIPTION = re.compile(r"(?m)^-- :(\w+)(?: = (\S+))? *(.*)$")


@dataclass(frozen=True)
class Query:
    text: str
    is_named: bool = False

    @property
    def summary(self) -> str:
        return self.text.partition("\n")[0].removeprefix("-- ")

    @property
    def defaults(self) -> dict[str, Any]:
        found = _DESCRIPTION.findall(self.text) if self.is_named else []
        return {name: ast.literal_eval(default) for name, default, _ in found if default}

    @property
    def usage(self) -> str:
        """Its parameters, the optional ones in brackets."""
        names, defaults = readonly.parameter_names(self.text), self.defaults
        required = [f"{name}=" for name in names if name not in defaults]
        return " ".join(required + [f"[{name}={value}]" for name, value in defaults.items()])

    def bind(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A value for each parameter."""
        names, defaults = readonly.parameter_names(self.text), self.defaults
        values = {**defaults, **given}
        if unknown := [name for name in given if name not in names]:
            takes = self.usage or "none"
            raise WsddbError(f"the query has no parameter {unknown[0]!r}; it takes {takes}")
        if missing := [name for name in names if name not in values]:
            meanings = {name: f" ({text})" for name, _, text in _DESCRIPTION.findall(self.text)}
            wanted = ", ".join(f"{name}=VALUE{meanings.get(name, '')}" for name in missing)
            raise WsddbError(f"the query needs {wanted}")
        for name, default in defaults.items():
            value = "" if values[name] is None else str(values[name])
            if isinstance(default, int) and not _WHOLE_NUMBER.fullmatch(value):
                raise WsddbError(f"{name} must be a whole number below a billion, not {value!r}")
            values[name] = type(default)(value)
        return values


def named_queries() -> dict[str, Query]:
    names = sorted(file.stem for file in shipped_folder("sql").glob("*.sql"))
    return {name: Query(query_text(name), is_named=True) for name in names}


def find_query(query: str) -> Query:
    """No SQL that reads is a single word, so a single word is a name."""
    if _URL.match(query):
        raise WsddbError("that is a database's address, not a query; write --db before it")
    if not (found := _NAME.fullmatch(query.strip())):
        return Query(storable(query))
    name, known = found[1].lower().replace("-", "_"), named_queries()
    if name not in known:
        raise WsddbError(f"there is no query called {name!r}; there are: {', '.join(known)}")
    return known[name]


def run_query(
    store: Store, query: str, parameters: Mapping[str, Any], progress: Progress
) -> AbstractContextManager[RowStream]:
    found = find_query(query)
    values = found.bind(parameters)
    if found.is_named:
        with store.read() as connection:
            for name, value in parameters.items():
                if name not in found.defaults or value not in ("", None):
                    values[name] = _meant(connection, name, values[name], progress)
    return readonly.stream(store, found.text, values)


def _meant(connection: Connection, name: str, value: Any, progress: Progress) -> Any:
    """What a named query's parameter stands for. A slip would look like an answer of nothing."""
    text = storable(str(value))
    if name == "kind" and lexicons.synset_ids(connection, [text]):
        return text
    if name in POS_OF_PARAMETER:
        lemma = find_lemma(connection, text, POS_OF_PARAMETER[name])
        if lemma != normalise(text):
            progress.note(f"Showing {lemma}, of which {text} is a form.")
        return lemma
    if name == "sense":
        return Inventory.of(connection).find(connection, text).key
    if name in ("corpus", "against"):
        return documents.require_corpus(connection, text).name
    if name == "field":
        fields = documents.metadata_fields(connection)
        if text.lower() not in map(str.lower, fields):
            known = ", ".join(fields) or "none"
            raise WsddbError(f"no document has a field called {text!r}; there are: {known}")
    if (
        name == "relation"
        and text.lower() not in ROLES
        and not sentences.is_functor(connection, text.lower())
    ):
        raise WsddbError(f"{text!r} is no preposition of the text, nor one of {', '.join(ROLES)}")
    return value


class Rows(list[Any]):
    """A query's answer. Each row is a named tuple, so `pandas.DataFrame(rows)` has its columns."""

    def __init__(self, rows: Iterable[Sequence[Any]] = (), columns: Sequence[str] = ()) -> None:
        self.columns = tuple(columns)
        super().__init__(map(_row_type(self.columns)._make, rows))

    def _repr_html_(self) -> str:
        from tabulate import tabulate

        table = tabulate(self[:ROWS_DISPLAYED], self.columns, "html", disable_numparse=True)
        more = f"<p>{ROWS_DISPLAYED} of {len(self):,} rows</p>" * (len(self) > ROWS_DISPLAYED)
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>{more}'


@lru_cache(maxsize=256)
def _row_type(columns: tuple[str, ...]) -> Any:
    class Row(namedtuple("Row", columns, rename=True)):  # type: ignore[misc]
        __slots__ = ()

        def __reduce__(self) -> tuple[Any, ...]:
            # Another process could not find this class by its name.
            return _row, (columns, tuple(self))

    return Row


def _row(columns: tuple[str, ...], values: tuple[Any, ...]) -> Any:
    return _row_type(columns)._make(values)
