// node-postgres. `pool` is a pg.Pool.

export async function publish(pool, url, title) {
  const client = await pool.connect();
  try {
    await client.query("BEGIN");
    const { rows } = await client.query("SELECT insert_link($1) AS code", [url]);
    const { code } = rows[0];
    await client.query("INSERT INTO posts (code, title) VALUES ($1, $2)", [code, title]);
    await client.query("COMMIT");
    return code;
  } catch (error) {
    await client.query("ROLLBACK");
    throw error;
  } finally {
    client.release();
  }
}

export async function resolve(pool, code) {
  const { rows } = await pool.query("SELECT resolve_link($1) AS url", [code]);
  return rows[0].url;
}

export async function find(pool, code) {
  const { rows } = await pool.query("SELECT code, title FROM posts WHERE code = $1", [code]);
  return rows[0] ?? null;
}
