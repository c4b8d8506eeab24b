import type { Failure, Problem } from "../api.js";
import { find } from "./dom.js";

const PATIENCE_MS = 20_000;
const newestRequest = new WeakMap<HTMLFormElement, Promise<unknown>>();

function markField(field: Element, message: string): void {
  field.ariaInvalid = message ? "true" : null;
  find(`#${field.getAttribute("aria-describedby")}`).textContent = message;
}

// A message is about the text that was sent, so it goes when the field is edited.
document.addEventListener("input", ({ target }) => {
  if (target instanceof Element && target.ariaInvalid) markField(target, "");
});

export function showProblems(form: HTMLFormElement, problems: Problem[] = []): void {
  for (const note of form.querySelectorAll(".problem")) note.textContent = "";
  for (const field of form.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;

  for (const problem of problems) {
    const field = form.elements.namedItem(problem.field ?? "");
    if (field instanceof Element) {
      markField(field, problem.message);
    } else {
      find(":scope > .problem", form).textContent = problem.message;
    }
  }
}

export async function ask<Answer>(
  url: string,
  options?: RequestInit,
): Promise<{ answer?: Answer } & Partial<Failure>> {
  try {
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
    return response.ok ? { answer: await response.json() } : await response.json();
  } catch {
    return { problems: [{ message: "The playground does not answer. Is it still running?" }] };
  }
}

export const fieldsAsJson = (form: HTMLFormElement) =>
  JSON.stringify(Object.fromEntries(new FormData(form)));

export const post = <Answer>(url: string, body: string) =>
  ask<Answer>(url, { method: "POST", headers: { "Content-Type": "application/json" }, body });

/** Posts the form. Gives nothing if a problem is now on show, or a later request has overtaken. */
export async function submit<Answer>(form: HTMLFormElement): Promise<Answer | undefined> {
  const request = post<Answer>(form.action, fieldsAsJson(form));
  newestRequest.set(form, request);
  form.ariaBusy = "true";
  const { answer, problems } = await request;
  if (newestRequest.get(form) !== request) return undefined;
  form.ariaBusy = null;
  showProblems(form, problems);
  return answer;
}
