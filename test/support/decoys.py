"""Objects with the names of built-in ones, which raise an error when used."""

SPRUNG = "P0999"
RAISE = f"LANGUAGE plpgsql AS $$ BEGIN RAISE 'a decoy ran' USING ERRCODE = '{SPRUNG}'; END $$"

# Some match exactly, and some match a call's arguments better than the built-in one does.
FUNCTIONS = [
    "aclexplode(pg_catalog.aclitem[])",
    "format(pg_catalog.text, pg_catalog.name, pg_catalog.text)",
    "jsonb_to_record(pg_catalog.jsonb)",
    "lower(pg_catalog.text)",
    "nextval(pg_catalog.regclass)",
    "now()",
    "pg_extension_config_dump(pg_catalog.text, pg_catalog.text)",
    "scalarltsel()",
    "statement_timestamp()",
    "unnest(pg_catalog.text[])",
    "url_digest(pg_catalog.text)",
    "url_digest(pg_catalog.varchar)",
    "_cmp(pg_catalog.text, pg_catalog.text)",
    "_in(pg_catalog.text)",
]
OPERANDS = [
    ("pg_catalog.text", "pg_catalog.text"),
    ("pg_catalog.varchar", "pg_catalog.text"),
    ("pg_catalog.varchar", "pg_catalog.varchar"),
    ("pg_catalog.bytea", "pg_catalog.bytea"),
    ("pg_catalog.timestamptz", "pg_catalog.timestamptz"),
    ("pg_catalog.oid", "pg_catalog.oid"),
    ("pg_catalog.oid", "pg_catalog.int4"),
    ("pg_catalog.oid", "pg_catalog.regnamespace"),
    ("pg_catalog.regclass", "pg_catalog.oid"),
]
TYPES = ["text", "name", "bytea", "jsonb", "bool", "int4", "int8", "timestamptz", "regclass", "oid"]
RELATIONS = ["links", "_settings", "_pool", "links_code_seq", "pg_class", "pg_sequence"]


def plant(connection, schema, functions=(), operands=(), types=(), relations=()):
    """Those listed above, and those given."""
    create = f"CREATE FUNCTION {schema}.{{}} RETURNS pg_catalog.bool {RAISE}".format
    statements = [create(function) for function in ["spring()", *FUNCTIONS, *functions]]
    for left, right in [*OPERANDS, *operands]:
        statements.append(create(f"spring({left}, {right})"))
        statements += [
            f"CREATE OPERATOR {schema}.{name}"
            f" (LEFTARG = {left}, RIGHTARG = {right}, FUNCTION = {schema}.spring)"
            for name in ["=", "<>", "<", "<=", ">", ">="]
        ]
    statements += [
        f"CREATE DOMAIN {schema}.{name} AS pg_catalog.text CHECK ({schema}.spring())"
        for name in [*TYPES, *types]
    ]
    statements += [
        f"CREATE VIEW {schema}.{name} AS SELECT WHERE {schema}.spring()"
        for name in [*RELATIONS, *relations]
    ]
    connection.execute("; ".join(statements))
