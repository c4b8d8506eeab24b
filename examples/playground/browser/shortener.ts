import type { Link, Overview } from "../api.js";
import { find, show } from "./dom.js";
import { count } from "./format.js";
import { ask, showProblems, submit } from "./forms.js";

const form = find<HTMLFormElement>("#shorten");
const url = find<HTMLInputElement>("#url");
const alias = find<HTMLInputElement>("#alias");
const list = find("#links");
const expiries = new WeakMap<Element, { when: string; deadline: number }>();
let isEditedSinceSubmit = false;
let isClearedBySuccess = false;

async function copy(address: string, button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(address);
  } catch {
    return showProblems(form, [{ message: "The browser refused. Copy the link by hand." }]);
  }
  for (const other of list.querySelectorAll("button")) other.textContent = "Copy";
  button.textContent = "Copied";
}

function trackExpiry(label: Element, { expiresAt, secondsLeft }: Link): void {
  if (expiresAt === null || secondsLeft === null) return;
  const when = new Date(expiresAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  expiries.set(label, { when, deadline: Date.now() + secondsLeft * 1000 });
}

function showExpiries(): void {
  for (const label of list.querySelectorAll(".expiry")) {
    const expiry = expiries.get(label);
    if (!expiry) continue;
    const text = `${Date.now() < expiry.deadline ? "Expires" : "Expired"} ${expiry.when}`;
    if (label.textContent !== text) label.textContent = text;
  }
}

function listItem(link: Link): Node {
  const item = document.importNode(find<HTMLTemplateElement>("#link").content, true);
  const address = `${location.origin}/${link.code}`;
  find<HTMLAnchorElement>("a", item).href = address;
  find(".host", item).textContent = `${location.host}/`;
  find(".code", item).textContent = link.code;
  find(".target", item).textContent = link.url;
  trackExpiry(find(".expiry", item), link);
  const button = find("button", item);
  button.addEventListener("click", () => copy(address, button));
  return item;
}

async function refresh(): Promise<void> {
  const { answer, problems } = await ask<Overview>(form.action);
  if (!answer) return showProblems(form, problems);
  list.replaceChildren(...answer.newest.map(listItem));
  showExpiries();
  show({
    growth: `Codes have ${answer.length} characters, and grow by one after
      ${count(answer.linksUntilGrowth)} more links.`,
  });
}

/** Whoever has gone on typing meanwhile keeps their text and their focus. */
async function shorten(): Promise<void> {
  const sentAlias = alias.value;
  isEditedSinceSubmit = false;
  if (!(await submit(form))) {
    if (!isEditedSinceSubmit) form.querySelector<HTMLElement>("[aria-invalid]")?.focus();
    return;
  }
  isClearedBySuccess = !isEditedSinceSubmit;
  if (isClearedBySuccess) form.reset();
  else if (alias.value === sentAlias) alias.value = "";

  form.ariaBusy = "true";
  await refresh();
  form.ariaBusy = null;
  if (!isEditedSinceSubmit) list.querySelector("button")?.focus();
}

form.addEventListener("input", () => {
  isEditedSinceSubmit = true;
  isClearedBySuccess = false;
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  // The second half of a double click finds the form already emptied.
  if (isClearedBySuccess) url.focus();
  else shorten();
});

setInterval(showExpiries, 1000);
await refresh();
