// Turns errors into sentences for the form field that caused them.

import type { ErrorRequestHandler } from "express";
import pg from "pg";
import type { Problem } from "../api.js";

export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

function inSentences({ code, message, detail, hint }: pg.DatabaseError): string {
  // This one comes from the unique index, in PostgreSQL's words.
  if (code === "23505") return "That alias is taken, in this or another letter case.";
  const sentence = `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
  return [sentence, detail, hint].filter(Boolean).join(" ");
}

/** A catch handler that lays each of these SQLSTATEs at its field's door. */
export function blame(statesByField: Record<string, string[]>): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof pg.DatabaseError)) throw error;
    for (const [field, states] of Object.entries(statesByField)) {
      if (states.includes(error.code ?? "")) throw new FieldError(field, inSentences(error));
    }
    throw error;
  };
}

export const reportProblem: ErrorRequestHandler<unknown, Problem> = (error, _, response, _next) => {
  if (error instanceof FieldError) {
    response.status(422).json({ field: error.field, message: error.message });
  } else if (error.status >= 400 && error.status < 500) {
    response.status(error.status).json({ message: "The request is malformed or too large." });
  } else {
    console.error(error);
    response.status(500).json({ message: "Something went wrong. The terminal has the cause." });
  }
};
