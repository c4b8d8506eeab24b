import re

from every_recipe import EveryRecipe
from recipes import Recipe


def proposed_operations(app):
    app.run("alembic revision --autogenerate --rev-id=0002")
    [revision] = (app.folder / "migrations/versions").glob("0002*.py")
    return re.findall(r"op\.\w+\([^,)]*", revision.read_text())


class TestSQLAlchemy(EveryRecipe):
    recipe = Recipe("SQLAlchemy")
    runner = "python3 runner.py"
    example = "python3 example.py"

    def test_autogenerate_proposes_nothing(self, app):
        assert proposed_operations(app) == []

    def test_autogenerate_would_drop_our_tables_without_include_name(self, app):
        app.edit("migrations/env.py", "include_name=.*", "")
        assert "op.drop_table('_settings'" in proposed_operations(app)
