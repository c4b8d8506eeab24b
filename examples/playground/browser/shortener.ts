// The form that saves links. It stays usable while the server is slow: submissions wait their turn.

import type { Link } from "../api.js";
import { find } from "./dom.js";
import { fieldsAsJson, post, showProblems } from "./forms.js";
import { refresh, showSaved } from "./link-list.js";

/** What the form held, and where the user was, when the form was submitted. */
interface Submission {
  fields: string;
  url: string;
  alias: string;
  focus: Element | null;
  scroll: number;
}

const form = find<HTMLFormElement>("#shorten");
const url = find<HTMLInputElement>("#url");
const alias = find<HTMLInputElement>("#alias");
/** The first one is being saved, and the others wait. */
const queue: Submission[] = [];
/** A sentence for each refused submission whose text is no longer in the form. */
let refusals: string[] = [];
let isClearedBySuccess = false;

/** Whoever has gone on typing, or has moved to another part of the page, is left alone. */
async function save(sent: Submission): Promise<void> {
  const { answer, problems = [] } = await post<Link>(form.action, sent.fields);
  const isUnchanged = fieldsAsJson(form) === sent.fields;

  if (!answer && !isUnchanged) {
    refusals.push(`“${sent.url}” was not shortened.`, ...problems.map(({ message }) => message));
  }
  showProblems(form, isUnchanged ? problems : []);
  find(":scope > .problem", form).append(refusals.map((sentence) => ` ${sentence}`).join(""));

  const next = answer ? showSaved(answer) : form.querySelector<HTMLElement>("[aria-invalid]");
  if (isUnchanged && document.activeElement === sent.focus) {
    next?.focus({ preventScroll: scrollY !== sent.scroll });
  }
  if (!answer) return;
  isClearedBySuccess = isUnchanged;
  if (isUnchanged) form.reset();
  else if (alias.value === sent.alias && queue.length === 1) alias.value = "";
}

async function saveAll(): Promise<void> {
  refusals = [];
  form.ariaBusy = "true";
  while (queue[0]) {
    await save(queue[0]);
    queue.shift();
  }
  form.ariaBusy = null;
}

form.addEventListener("input", () => {
  isClearedBySuccess = false;
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  // The second half of a double click finds the form already emptied, or its text in the queue.
  if (isClearedBySuccess) return url.focus();
  const fields = fieldsAsJson(form);
  if (queue.some((waiting) => waiting.fields === fields)) return;

  const focus = document.activeElement;
  queue.push({ fields, url: url.value, alias: alias.value, focus, scroll: scrollY });
  if (queue.length === 1) saveAll();
});

await refresh();
