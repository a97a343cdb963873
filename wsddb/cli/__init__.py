"""The command line: thin commands over the library, which each imports only when it runs."""

from wsddb.cli.app import app, main

__all__ = ["app", "main"]
