from alembic import context
from database import engine
from models import Base

# Otherwise --autogenerate proposes to drop the index and the extension's tables.
HIDDEN = {("schema", "shortcode"), ("index", "short_links_code")}

with engine.connect() as connection:
    context.configure(
        connection=connection,
        target_metadata=Base.metadata,
        include_schemas=True,
        include_name=lambda name, kind, parents: (kind, name) not in HIDDEN,
    )
    with context.begin_transaction():
        context.run_migrations()
