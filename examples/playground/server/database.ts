import pg from "pg";

// PGHOST and the other usual variables say where the server is.
export const pool = new pg.Pool();
pool.on("error", (error) => console.error(`Lost an idle connection: ${error.message}`));

export async function rows<Row extends object>(sql: string, ...values: unknown[]): Promise<Row[]> {
  return (await pool.query<Row>(sql, values)).rows;
}

export async function oneRow<Row extends object>(sql: string, ...values: unknown[]): Promise<Row> {
  const [row] = await rows<Row>(sql, ...values);
  if (!row) throw new Error(`no row from: ${sql}`);
  return row;
}
