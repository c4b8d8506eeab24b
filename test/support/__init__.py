"""What the server tests share: private PostgreSQL installations, clusters and assertions."""

from harness import ROOT, Installation, free_port

from support.cluster import Cluster, Database
from support.concurrency import in_background, run_clients, wait_until, wait_until_blocked
from support.queries import column, raises_sqlstate, value
from support.shards import add_shard

__all__ = [
    "ROOT",
    "Cluster",
    "Database",
    "Installation",
    "add_shard",
    "column",
    "free_port",
    "in_background",
    "raises_sqlstate",
    "run_clients",
    "value",
    "wait_until",
    "wait_until_blocked",
]
