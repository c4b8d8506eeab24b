"""The suite runs on the path that it was asked to test."""

import os

from support import value


def test_the_server_heeds_fast_path(connection):
    connection.execute("LOAD 'shortcode'")
    setting = value(connection, "SELECT current_setting('shortcode.fast_path', true)")
    assert (setting or "on") == (os.environ.get("FAST_PATH") or "on")
