"""Shards over postgres_fdw."""

from psycopg import sql


def add_shard(connection, name, database):
    """Makes `database` the foreign server `name`, which is sent shortcode's operators."""
    statement = sql.SQL(
        """CREATE EXTENSION IF NOT EXISTS postgres_fdw;
           CREATE SERVER {0} FOREIGN DATA WRAPPER postgres_fdw
             OPTIONS (host {1}, port {2}, dbname {3}, extensions 'shortcode');
           CREATE USER MAPPING FOR CURRENT_USER SERVER {0}"""
    )
    place = database.cluster.host, str(database.cluster.port), database.name
    connection.execute(statement.format(sql.Identifier(name), *place))
