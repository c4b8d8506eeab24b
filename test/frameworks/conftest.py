"""Each recipe has a cluster of its own, since its README names its databases."""

import fcntl
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from recipes import HERE, OWNER, Application

from support import ROOT

pytest.register_assert_rewrite("every_recipe", "sqlalchemy_recipe")

SETTINGS = {
    # The log then shows the plan that each statement really ran.
    "shared_preload_libraries": "auto_explain",
    "auto_explain.log_min_duration": 0,
    # A time that is sent without its zone is then hours off.
    "timezone": "Asia/Tokyo",
}


@pytest.fixture(scope="session")
def python_frameworks():
    """The bin folder of environment.yml's packages, which stay in the build folder."""
    prefix = Path(os.environ.get("BUILD_DIR") or ROOT / "build").resolve() / "python-frameworks"
    wanted, installed = HERE / "environment.yml", prefix / "environment.yml"
    with wanted.open() as file:
        # Test files run side by side, and only one may install.
        fcntl.flock(file, fcntl.LOCK_EX)
        if not installed.exists() or installed.read_text() != file.read():
            assert shutil.which("micromamba"), "Django and SQLAlchemy are installed by micromamba"
            shutil.rmtree(prefix, ignore_errors=True)
            create = "micromamba create --yes --quiet --override-channels --channel conda-forge"
            subprocess.run([*create.split(), "--prefix", prefix, "--file", wanted], check=True)
            shutil.copy(wanted, installed)
    return prefix / "bin"


@pytest.fixture(scope="class")
def server(request, make_module_cluster, stage, installation):
    staged = stage(bare=True) if request.cls.is_portable else installation
    return make_module_cluster(staged, settings=SETTINGS)


@pytest.fixture(scope="class")
def migrated(request, server, tmp_path_factory):
    """The application after its migrations. Tests use copies of it."""
    cluster, suite = server, request.cls
    with cluster.connect() as connection:
        connection.execute(f"CREATE ROLE {OWNER} LOGIN CREATEDB")
    database = cluster.create_database("app", f"OWNER {OWNER}", extension=False)

    folder = tmp_path_factory.mktemp("app")
    app = Application(suite.recipe, suite.recipe.skeleton, folder, database)
    (folder / "node_modules").symlink_to(HERE / "node_modules")
    (folder / ".bin").mkdir()
    for program in suite.python_programs:
        programs = request.getfixturevalue("python_frameworks")
        (folder / ".bin" / program).symlink_to(programs / program)
    shutil.copytree(suite.recipe.folder, folder, dirs_exist_ok=True)
    suite.set_up(app)
    suite.go_up(app)
    return app


@pytest.fixture(scope="class")
def copy_app(migrated, tmp_path_factory):
    def copy(template="app"):
        options = f"OWNER {OWNER} TEMPLATE {template}"
        database = migrated.database.cluster.create_database(options=options, extension=False)
        folder = tmp_path_factory.mktemp("app")
        return Application(migrated.recipe, migrated.folder, folder, database)

    return copy


@pytest.fixture
def app(copy_app):
    return copy_app()


@pytest.fixture(scope="class")
def running_app(copy_app):
    return copy_app()


@pytest.fixture(scope="class")
def links(request, running_app):
    """The runner of the application that a class's tests share."""
    with running_app.start(request.cls.runner) as runner:
        yield runner
