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
/** By a submission's fields. An id lasts until its save succeeds, so a retry makes no second link. */
const saveIds = new Map<string, string>();

async function send(fields: string) {
  const saveId = saveIds.get(fields) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  saveIds.set(fields, saveId);
  const result = await post<Link>(form.action, JSON.stringify({ ...JSON.parse(fields), saveId }));
  if (result.answer) saveIds.delete(fields);
  return result;
}

/** Whoever has gone on typing, or has moved to another part of the page, is left alone. */
async function save(sent: Submission): Promise<void> {
  const { answer, problems = [] } = await send(sent.fields);
  const isUnchanged = fieldsAsJson(form) === sent.fields;

  // Only a fault in a field proves that nothing was saved. Otherwise the list may show the link.
  const isInDoubt = !answer && !problems.some(({ field }) => field);
  if (isInDoubt) refresh();
  if (!answer && !isUnchanged) {
    const outcome = isInDoubt ? "may not have been" : "was not";
    refusals.push(`“${sent.url}” ${outcome} shortened.`, ...problems.map(({ message }) => message));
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
