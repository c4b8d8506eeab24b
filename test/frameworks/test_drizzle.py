from every_recipe import EveryRecipe
from recipes import Recipe


class TestDrizzle(EveryRecipe):
    recipe = Recipe("drizzle")
    runner = "node --import=tsx runner.js"
    example = "node --import=tsx example.ts"
    empties_test_database = False

    @classmethod
    def set_up(cls, app):
        app.do("generate")

    def go_down(self, app):
        app.do("prepare to go down")
        app.edit("schema.ts", r"(?s)export const shortLinks.*", "")
        app.run(self.recipe.commands["generate"][0])
        app.do("up")

    def diff_schema(self, app):
        assert "No changes detected" in app.run("npx drizzle-kit push")
