// What the server sends to the browser.

export interface Problem {
  message: string;
  /** The name of the form field at fault, if one is. */
  field?: string;
}

export interface Failure {
  problems: Problem[];
}

export interface Link {
  code: string;
  url: string;
  expiresAt: string | null;
  /** By the database's clock, which the browser's may not match. */
  secondsLeft: number | null;
}

export interface Overview {
  length: number;
  linksUntilGrowth: number;
  newest: Link[];
}

export interface Draw {
  code: string;
  /** What was hashed or counted. */
  source: string | null;
  cell: number;
}

export interface Grid {
  symbols: string[];
  evenOddsAt: number;
  /** These two are indexed by the number of random draws. */
  anyCollision: number[];
  expectedCollisions: number[];
}

export interface Run extends Grid {
  draws: Draw[];
}

export interface Plan {
  links: number;
  codes: number;
  fits: boolean;
  secondsToFull: number;
  expectedCollisions: number;
  nextCollision: number;
  secondsToEvenOdds: number;
  evenOddsAt: number;
  recommendedLength: number;
}
