"""Calls the functions of a snippet. clients.py describes the protocol."""

import runpy
import sys

import psycopg

snippet = runpy.run_path(sys.argv[1])

with psycopg.connect(autocommit=True) as connection:
    for line in sys.stdin:
        name, *values = line.removesuffix("\n").split("\t")
        try:
            result = snippet[name](connection, *values)
            fields = [result] if isinstance(result, str) else result or []
            print("\t".join(["ok", *fields]), flush=True)
        except psycopg.DatabaseError as error:
            print(f"error\t{error.sqlstate}", flush=True)
