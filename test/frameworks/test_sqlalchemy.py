import re

from sqlalchemy_recipe import SQLAlchemyRecipe

DECLARED_INDEX = """from sqlalchemy import Index
Index("short_links_code", func.lower(ShortLink.code.collate("C")), unique=True)
"""


def proposed_operations(app):
    app.run("alembic revision --autogenerate --rev-id=0002")
    [revision] = (app.folder / "migrations/versions").glob("0002*.py")
    return re.findall(r"op\.\w+\([^,)]*", revision.read_text())


class TestSQLAlchemy(SQLAlchemyRecipe):
    def diff_schema(self, app):
        assert proposed_operations(app) == []
        app.do("up")

    def test_autogenerate_would_drop_our_tables_and_the_index_without_include_name(self, app):
        app.edit("migrations/env.py", "include_name=.*", "")
        proposed = proposed_operations(app)
        assert "op.drop_table('_settings'" in proposed
        assert "op.drop_index(op.f('short_links_code'" in proposed

    def test_autogenerate_would_rebuild_an_index_that_the_model_declares(self, app):
        app.edit("migrations/env.py", r', \("index", "short_links_code"\)', "")
        app.edit("models.py", r"(?=event\.listen)", DECLARED_INDEX)
        operations = [each.split("(")[0] for each in proposed_operations(app)]
        assert operations == ["op.drop_index", "op.create_index"]
