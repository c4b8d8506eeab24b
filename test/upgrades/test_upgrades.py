"""The released scripts pass the upgrade check, and the check catches what it is there for."""

import pytest
from upgrade_check import current_version, find_upgrade_faults

from support import ROOT, raises_sqlstate

# The tail of a made-up older install script, and the steps that bring it up to date.
OLD_TAIL = """
CREATE FUNCTION shortcode.answer() RETURNS int LANGUAGE sql RETURN 41;
CREATE TABLE shortcode.notes (body text);
CREATE VIEW shortcode.obsolete AS SELECT 1 AS one;
"""
STEPS = {
    "42": "CREATE OR REPLACE FUNCTION shortcode.answer() RETURNS int LANGUAGE sql RETURN 42;",
    "obsolete": "DROP VIEW shortcode.obsolete;",
    "added_column": "ALTER TABLE shortcode.notes ADD added_column int;",
    "added_sequence": "CREATE SEQUENCE shortcode.added_sequence;",
    "COMMENT ON": "COMMENT ON TABLE shortcode.notes IS 'Notes.';",
    "GRANT SELECT": "GRANT SELECT ON shortcode.notes TO PUBLIC;",
    "REVOKE ALL": "REVOKE EXECUTE ON FUNCTION shortcode.answer() FROM PUBLIC;",
    "dumped: shortcode.notes": "SELECT pg_extension_config_dump('shortcode.notes', '');",
}
NEW_TAIL = """
CREATE FUNCTION shortcode.answer() RETURNS int LANGUAGE sql RETURN 42;
REVOKE EXECUTE ON FUNCTION shortcode.answer() FROM PUBLIC;
CREATE SEQUENCE shortcode.added_sequence;
CREATE TABLE shortcode.notes (body text, added_column int);
COMMENT ON TABLE shortcode.notes IS 'Notes.';
GRANT SELECT ON shortcode.notes TO PUBLIC;
SELECT pg_extension_config_dump('shortcode.notes', '');
"""


class MadeUpHistory:
    """A private installation whose current version follows a version 0.0.1."""

    def __init__(self, cluster, released):
        self.cluster = cluster
        self.released = released
        self.version = current_version(cluster)
        self.script = cluster.installation.extension_dir / f"shortcode--{self.version}.sql"
        self.upgrade = self.script.with_name(f"shortcode--0.0.1--{self.version}.sql")
        real = self.script.read_text()
        (released / "shortcode--0.0.1.sql").write_text(real + OLD_TAIL)
        self.script.write_text(real + NEW_TAIL)

    def find_faults(self, steps):
        self.upgrade.write_text("\n".join(steps))
        self.upgrade.chmod(0o644)
        return find_upgrade_faults(self.cluster, self.released)


@pytest.fixture(scope="module")
def history(stage, make_module_cluster, tmp_path_factory):
    return MadeUpHistory(make_module_cluster(stage()), tmp_path_factory.mktemp("released"))


def test_released_versions_upgrade_to_a_fresh_install(stage, make_cluster):
    faults = find_upgrade_faults(make_cluster(stage()), ROOT / "test/released")
    assert not faults, "\n".join(f"{version}:\n{diff}" for version, diff in faults.items())


def test_a_complete_upgrade_passes(history):
    assert history.find_faults(STEPS.values()) == {}


@pytest.mark.parametrize("symptom", STEPS)
def test_a_forgotten_step_is_caught(history, symptom):
    faults = history.find_faults(step for name, step in STEPS.items() if name != symptom)
    changes = [line for line in faults["0.0.1"].splitlines() if line.startswith(("+", "-"))]
    assert any(symptom in line for line in changes)


def test_a_missing_upgrade_script_is_caught(history):
    history.upgrade.unlink(missing_ok=True)
    with raises_sqlstate("22023", match="no update path"):
        find_upgrade_faults(history.cluster, history.released)


def test_a_change_to_a_released_version_is_caught(history, tmp_path):
    released = tmp_path / history.script.name
    released.write_text(history.script.read_text())
    assert find_upgrade_faults(history.cluster, tmp_path) == {}

    released.write_text(history.script.read_text().replace("'Notes.'", "'Remarks.'"))
    assert "Remarks." in find_upgrade_faults(history.cluster, tmp_path)[history.version]
