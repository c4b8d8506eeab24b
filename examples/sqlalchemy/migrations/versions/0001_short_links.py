import sqlalchemy as sa
from alembic import op

revision, down_revision = "0001", None


def upgrade() -> None:
    op.create_table(
        "short_links",
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("code", sa.String(255), nullable=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True)),
    )
    op.execute(
        """
        CREATE EXTENSION IF NOT EXISTS shortcode;
        CREATE UNIQUE INDEX short_links_code ON short_links (lower(code COLLATE "C"));
        SELECT shortcode.define_space('links', '{"target": "short_links", "ignore_case": true}');
    """
    )


def downgrade() -> None:
    op.execute("SELECT shortcode.drop_space('links')")
    op.drop_table("short_links")
