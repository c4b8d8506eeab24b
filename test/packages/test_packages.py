"""Each way to get the extension installs one that works, from a folder outside the checkout.

Each of the three builds is quick, and serves all that can be checked on it. The server tests cover
the ordinary build, and dockerfile-steps.sh covers the Dockerfile.
"""

import json
import os
import re
import shutil
import subprocess

import pytest

from support import ROOT, column, value

JOBS = str(os.cpu_count())
DEBIAN_PG_CONFIG = "/usr/bin/pg_config"


def run(*command, **options):
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    assert result.returncode == 0, result.stdout
    return result.stdout


def files_in(folder):
    return set(folder.rglob("*"))


def names_of(paths):
    return {path.name for path in paths}


def assert_install_works(cluster):
    installed = cluster.installation.extension_dir.glob("shortcode--*--*.sql")
    assert names_of(installed) == names_of(ROOT.glob("sql/updates/*.sql"))
    with cluster.create_database().connect() as connection:
        code = value(connection, "SELECT insert_link(%s)", ["https://example.com/long/path"])
        assert re.fullmatch("[a-z2-9]{6}", code)
        url = value(connection, "SELECT resolve_link(%s)", [code.upper()])
        assert url == "https://example.com/long/path"


@pytest.fixture(scope="module")
def version():
    return run(ROOT / "scripts/version").strip()


@pytest.fixture(scope="module")
def archive(tmp_path_factory, version):
    folder = tmp_path_factory.mktemp("dist")
    run("make", "-C", ROOT, "dist", f"DIST_DIR={folder}")
    return folder / f"shortcode-{version}.zip"


@pytest.fixture
def unpacked(archive, tmp_path):
    run("cmake", "-E", "tar", "xf", archive, cwd=tmp_path)
    return (tmp_path / archive.stem).rename(tmp_path / "a source folder")


def test_the_archive_has_what_pgxn_requires(unpacked, version):
    meta = json.loads((unpacked / "META.json").read_text())
    required = {"name", "version", "abstract", "maintainer", "license", "provides", "meta-spec"}
    optional = {"description", "release_status", "prereqs", "tags"}
    assert required <= meta.keys() <= required | optional
    assert meta["meta-spec"]["version"] == "1.0.0"
    assert re.fullmatch(r"\d+\.\d+\.\d+", version)
    extension = meta["provides"]["shortcode"]
    assert meta["version"] == extension["version"] == version
    assert "CREATE FUNCTION" in (unpacked / extension["file"]).read_text()
    assert (unpacked / extension["docfile"]).is_file()


def test_pgxn_loads_the_extension(archive, make_cluster):
    cluster = make_cluster()
    pg_config = cluster.installation.bindir / "pg_config"
    run("pgxn", "load", "--pg_config", pg_config, archive, env=cluster.environment())
    with cluster.connect() as connection:
        assert "shortcode" in column(connection, "SELECT extname FROM pg_extension")


def test_the_archive_has_the_portable_files_that_make_writes_with_no_compiler(
    unpacked, tmp_path, version
):
    paths = [unpacked / f"shortcode-portable{end}.sql" for end in ("", "-update", "-uninstall")]
    carried = [path.read_text() for path in paths]
    assert carried[0].startswith(f"-- shortcode {version}, ")
    assert not re.search("@[A-Z]+[ @]", "".join(carried))
    for path in paths:
        path.unlink()

    tools = tmp_path / "tools"
    tools.mkdir()
    for name in "make awk cat cut dirname fold grep paste realpath sed tr".split():
        (tools / name).symlink_to(shutil.which(name))
    assert run("make", "--silent", "portable", cwd=unpacked, env={"PATH": str(tools)}) == ""
    assert [path.read_text() for path in paths] == carried


def test_make_installs_from_the_archive_and_leaves_nothing(unpacked, stage, make_cluster):
    installation = stage(bare=True)
    before = files_in(unpacked), files_in(installation.folder)
    make = ["make", "-C", unpacked, f"PG_CONFIG={installation.pg_config}", "QUICK=1"]
    run(*make, "-j", JOBS)
    run(*make, "install", f"DESTDIR={installation.folder}")
    assert_install_works(make_cluster(installation))
    run(*make, "uninstall", f"DESTDIR={installation.folder}")
    run(*make, "clean")
    assert (files_in(unpacked), files_in(installation.folder)) == before


def test_both_builds_ask_for_the_servers_headers(unpacked, stage):
    # Like Debian's client, a staged copy has PGXS and no headers.
    pg_config = stage(DEBIAN_PG_CONFIG, bare=True).bindir / "pg_config"
    make = ["make", f"PG_CONFIG={pg_config}"]
    for command in make, ["cmake", "-B", "build", f"-DPG_CONFIG={pg_config}"]:
        result = subprocess.run(command, cwd=unpacked, capture_output=True, text=True)
        assert result.returncode != 0
        assert "install PostgreSQL's server headers" in " ".join(result.stderr.split())
    run(*make, "clean", cwd=unpacked)


def test_install_from_the_rpm_which_cmake_builds(unpacked, version, stage, make_cluster):
    installation = stage(bare=True)
    environment = {**os.environ, "DIST_DIR": str(unpacked / "dist")}
    run(unpacked / "scripts/rpm", "--nodeps", "--with=quick", env=environment)
    [package] = unpacked.glob(f"dist/shortcode_{installation.major}-{version}-*.rpm")

    requires = run("rpm", "--query", "--requires", "--package", package)
    for needed in [f"postgresql{installation.major}-server", "libcsv.so.3", "libcrypto.so.3"]:
        assert needed in requires
    run("rpm2archive", package)
    run("tar", "-xf", f"{package}.tgz", "-C", installation.folder)
    assert_install_works(make_cluster(installation))


def test_install_from_the_debian_package(tmp_path, version, stage, make_cluster):
    installation = stage(DEBIAN_PG_CONFIG, bare=True)
    name = f"postgresql-{installation.major}-shortcode"
    variables = [f"DIST_DIR={tmp_path}", f"PG_CONFIG={DEBIAN_PG_CONFIG}", "QUICK=1"]
    run("make", "-C", ROOT, "deb", *variables)
    [package] = tmp_path.glob(f"{name}_{version}_*.deb")

    depends = run("dpkg-deb", "--field", package, "Depends")
    for needed in [f"postgresql-{installation.major}", "libcsv3", "libssl3"]:
        assert needed in depends
    run("apt-get", "install", "--simulate", package)

    # This dpkg has a root and a database of its own, which knows none of those dependencies.
    (installation.folder / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ["dpkg", f"--root={installation.folder}", "--log=/dev/null", "--force-not-root"]
    dpkg += ["--force-depends", "--force-bad-path"]
    run(*dpkg, "--install", package)
    assert_install_works(make_cluster(installation))
    run(*dpkg, "--purge", name)
    assert list(installation.folder.rglob("*shortcode*")) == []
