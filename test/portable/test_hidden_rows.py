"""The guard and next_code do not fail because of rows that row security hides."""

import pytest
from hosting import URL, define

from support import column

TABLE = f"""
CREATE TABLE t (code text PRIMARY KEY, url text, tenant name DEFAULT current_user);
INSERT INTO t SELECT DISTINCT shortcode.generate(4), '{URL}', 'another'::name
FROM generate_series(1, 8500) LIMIT 8000;
ALTER TABLE t ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_rows ON t USING (tenant = current_user);
GRANT SELECT, INSERT ON t TO app
"""


@pytest.mark.parametrize("way", ["guard", "next_code"])
@pytest.mark.parametrize(
    "role, force, are_short",
    [("owner", "NO FORCE", True), ("alice", "NO FORCE", False), ("owner", "FORCE", False)],
    ids=["the installer's table", "another's table", "forced"],
)
def test_no_insert_clashes_with_a_hidden_row(login, way, role, force, are_short):
    """Codes stay short only where the installer can look for them."""
    keeper = login(role)
    keeper.execute(f"{TABLE}; ALTER TABLE t {force} ROW LEVEL SECURITY")
    define(keeper, "t", target="t", min_length=4, guard=way == "guard")
    if way == "next_code":
        keeper.execute("ALTER TABLE t ALTER code SET DEFAULT shortcode.next_code('t')")
    fill = "INSERT INTO t (url) SELECT %s FROM generate_series(1, 2000) RETURNING length(code)"
    lengths = column(login("app"), fill, [URL])
    assert len(lengths) == 2000
    assert min(lengths) == 4 if are_short else min(lengths) >= 9
