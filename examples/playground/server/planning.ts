// The calculator.

import type { Plan } from "../api.js";
import { oneRow } from "./database.js";
import { blame } from "./problems.js";

const SECONDS_A_MONTH = (365.25 / 12) * 24 * 60 * 60;

export function plan(
  linksAMonth: number,
  years: number,
  length: number,
  alphabet: string,
): Promise<Plan> {
  return oneRow<Plan>(
    `SELECT links::float8, codes::float8, links <= codes AS fits,
       (codes / $1 * $5)::float8 AS "secondsToFull",
       expected_collisions AS "expectedCollisions",
       next_collision AS "nextCollision",
       even_odds_at::float8 AS "evenOddsAt",
       (even_odds_at / $1 * $5)::float8 AS "secondsToEvenOdds",
       shortcode.length_for(links, alphabet => $4) AS "recommendedLength"
     FROM ceil($1::numeric * 12 * $2::numeric) AS links, shortcode.capacity(links, $3, $4)`,
    linksAMonth,
    years,
    length,
    alphabet,
    SECONDS_A_MONTH,
  ).catch(blame({ alphabet: ["22023"] }));
}
