// The birthday grid. A space would retry each collision out of sight, so the grid takes each
// strategy's first candidate from the functions that need no table.

import type { Draw, Grid, Run } from "../api.js";
import { oneRow, rows } from "./database.js";
import { FieldError } from "./problems.js";

// Each gives the source and the code of every draw, which are numbered from 0.
const candidates = new Map(
  Object.entries({
    random: "SELECT n, NULL, shortcode.generate(2, 'base62') FROM draws",
    counter: "SELECT n, n::text, lpad(shortcode.encode(n, 'base62'), 2, '0') FROM draws",
    // The digest as a big-endian integer, modulo the number of codes.
    hash: `
      SELECT n, url, lpad(shortcode.encode((number % $1)::bigint, 'base62'), 2, '0')
      FROM draws,
        concat('https://example.com/', (SELECT shortcode.generate()), '/', n) AS url,
        shortcode.url_digest(url) AS digest,
        LATERAL (SELECT sum(get_byte(digest, i) * 256::numeric ^ (31 - i)) AS number
                 FROM generate_series(0, 31) AS i) AS big_endian`,
  }),
);

let grid: Grid | undefined;

function describeGrid(): Promise<Grid> {
  return oneRow<Grid>(
    `SELECT ARRAY(SELECT shortcode.encode(generate_series(0, 61), 'base62')) AS symbols,
       min(odds.even_odds_at)::int AS "evenOddsAt",
       array_agg(odds.any_collision ORDER BY draws) AS "anyCollision",
       array_agg(odds.expected_collisions ORDER BY draws) AS "expectedCollisions"
     FROM shortcode.capacity(0, 2, 'base62') AS space,
       generate_series(0, space.codes) AS draws,
       shortcode.capacity(draws, 2, 'base62') AS odds`,
  );
}

/** As many draws as the grid has cells. The page reveals them one by one. */
export async function drawRun(strategy: string): Promise<Run> {
  const candidate = candidates.get(strategy);
  if (!candidate) throw new FieldError("strategy", "Choose random, hash or counter.");

  grid ??= await describeGrid();
  const draws = await rows<Draw>(
    `WITH draws (n) AS (SELECT generate_series(0, $1::int - 1)),
       candidates (n, source, code) AS (${candidate})
     SELECT source, code, shortcode.decode(code, 'base62')::int AS cell FROM candidates ORDER BY n`,
    grid.symbols.length ** 2,
  );
  return { ...grid, draws };
}
