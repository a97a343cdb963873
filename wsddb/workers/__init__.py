"""Parsing and encoding on as many cores as help. It needs no database, so no worker sees one."""
