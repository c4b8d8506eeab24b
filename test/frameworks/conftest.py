"""Each recipe has a cluster of its own, since the page names its databases."""

import sys

import pytest
from recipes import HERE, OWNER, Application

pytest.register_assert_rewrite("every_recipe")

# The log then shows the plan that each statement really ran.
LOGGING = {"shared_preload_libraries": "auto_explain", "auto_explain.log_min_duration": 0}


@pytest.fixture(scope="class")
def server(request, make_module_cluster, stage, installation):
    staged = stage(bare=True) if request.cls.is_portable else installation
    return make_module_cluster(staged, settings=LOGGING)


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
    (folder / ".bin/python3").symlink_to(sys.executable)
    suite.set_up(app)
    app.do("up")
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
