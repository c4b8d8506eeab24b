"""An install of each release, once updated, is the same as a fresh one."""

from releases import RELEASED
from upgrade_check import find_upgrade_faults


def test_released_versions_upgrade_to_a_fresh_install(stage, make_cluster):
    faults = find_upgrade_faults(make_cluster(stage()), RELEASED)
    assert not faults, "\n".join(f"{version}:\n{fault}" for version, fault in faults.items())
