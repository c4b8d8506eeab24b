// Reads a request's fields. What the extension checks is left to it.

import { FieldError } from "./problems.js";

type Fields = Record<string, unknown> | undefined;

export function text(fields: Fields, name: string): string {
  const value = fields?.[name] ?? "";
  if (typeof value !== "string" || value.includes("\0")) {
    throw new FieldError(name, "Enter plain text.");
  }
  return value.trim();
}

/** Digits may be grouped in threes with commas. */
export function positiveNumber(fields: Fields, name: string, most: number): number {
  const value = Number(text(fields, name).replace(/,(?=\d{3}\b)/g, ""));
  if (value > 0 && value <= most) return value;
  throw new FieldError(name, `Enter a number above 0, up to ${most.toLocaleString("en")}.`);
}

export function wholeNumber(fields: Fields, name: string, most: number): number {
  const value = positiveNumber(fields, name, most);
  if (Number.isInteger(value)) return value;
  throw new FieldError(name, "Enter a whole number.");
}
