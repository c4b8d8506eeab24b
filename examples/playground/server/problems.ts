// Turns errors into sentences for the form field that caused them.

import type { ErrorRequestHandler } from "express";
import pg from "pg";
import type { Failure } from "../api.js";

export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

export class FieldErrors extends AggregateError {}

function inSentences({ message, detail, hint }: pg.DatabaseError): string {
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

const UNEXPECTED = "Something went wrong. The terminal has the cause.";
const isRequestFault = ({ status = 500 }: { status?: number }) => status >= 400 && status < 500;

export const reportToScript: ErrorRequestHandler<unknown, Failure> = (
  error,
  _,
  response,
  _next,
) => {
  if (error instanceof FieldError || error instanceof FieldErrors) {
    const errors: FieldError[] = error instanceof FieldErrors ? error.errors : [error];
    response
      .status(422)
      .json({ problems: errors.map(({ field, message }) => ({ field, message })) });
  } else if (isRequestFault(error)) {
    const message = "The request is malformed or too large.";
    response.status(error.status).json({ problems: [{ message }] });
  } else {
    console.error(error);
    response.status(500).json({ problems: [{ message: UNEXPECTED }] });
  }
};

/** An address that cannot be decoded, such as /100%, goes on to the "No such link" page. */
export const reportToVisitor: ErrorRequestHandler = (error, _, response, next) => {
  if (isRequestFault(error)) return next();
  console.error(error);
  response.status(500).type("text").send(UNEXPECTED);
};
