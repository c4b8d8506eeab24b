// Reads a request's fields. What the extension checks is left to it.

import { type Limits, readPositiveNumber } from "./numbers.js";
import { FieldError, FieldErrors } from "./problems.js";

type Fields = Record<string, unknown> | undefined;

export function text(fields: Fields, name: string): string {
  const value = fields?.[name] ?? "";
  if (typeof value !== "string" || value.includes("\0")) {
    throw new FieldError(name, "Enter plain text.");
  }
  return value.trim();
}

/** Reads them all before it throws, so that every bad field is flagged at once. */
export function numbers<Name extends string>(
  fields: Fields,
  limitsByName: Record<Name, Limits>,
): Record<Name, number> {
  const values: Record<string, number> = {};
  const errors: FieldError[] = [];
  for (const [name, limits] of Object.entries<Limits>(limitsByName)) {
    const reading = readPositiveNumber(text(fields, name), limits);
    if (typeof reading === "number") values[name] = reading;
    else errors.push(new FieldError(name, reading));
  }
  if (errors.length > 0) throw new FieldErrors(errors);
  return values;
}
