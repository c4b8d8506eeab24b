"""Real extensions from Debian's packages, on Debian's server. A missing one fails its tests."""

import pytest

pytest.register_assert_rewrite("traffic")

from traffic import HELD  # noqa: E402


@pytest.fixture(scope="session")
def cluster(make_session_cluster):
    """Without pgaudit, so that the other neighbours meet the fast path."""
    cluster = make_session_cluster(
        settings={
            "shared_preload_libraries": "pg_stat_statements",
            "pg_stat_statements.track": "all",
            "wal_level": "logical",
        }
    )
    with cluster.connect() as connection:
        connection.execute(f"CREATE ROLE {HELD} LOGIN SUPERUSER")
    return cluster
