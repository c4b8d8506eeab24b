// The list of the newest links.

import type { Link, Overview } from "../api.js";
import { find, show } from "./dom.js";
import { count } from "./format.js";
import { ask } from "./forms.js";

const list = find("#links");
const expiries = new WeakMap<Element, { when: string; deadline: number }>();
let refreshes = 0;

async function copy(address: string, button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(address);
  } catch {
    return show({ "copy-problem": "The browser refused. Copy the link by hand." });
  }
  show({ "copy-problem": "" });
  for (const other of list.querySelectorAll("button")) other.textContent = "Copy";
  button.textContent = "Copied";
}

function trackExpiry(label: Element, { expiresAt, secondsLeft }: Link): void {
  if (expiresAt === null || secondsLeft === null) {
    expiries.delete(label);
    label.textContent = "";
    return;
  }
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

/** Gives the link's item in the list, or a new item if the list has none. */
function itemFor(link: Link): Element {
  const item =
    [...list.children].find((shown) => find(".code", shown).textContent === link.code) ??
    newItem(link.code);
  find(".target", item).textContent = link.url;
  trackExpiry(find(".expiry", item), link);
  return item;
}

function newItem(code: string): Element {
  const item = find("li", document.importNode(find<HTMLTemplateElement>("#link").content, true));
  const address = `${location.origin}/${code}`;
  find<HTMLAnchorElement>("a", item).href = address;
  find(".host", item).textContent = `${location.host}/`;
  find(".code", item).textContent = code;
  const button = find("button", item);
  button.addEventListener("click", () => copy(address, button));
  return item;
}

/** Items that stay are left in place, since an element loses the focus when it is moved. */
function showItems(items: Element[]): void {
  for (const shown of [...list.children]) if (!items.includes(shown)) shown.remove();
  for (const [place, item] of items.entries()) {
    if (list.children[place] !== item) list.insertBefore(item, list.children[place] ?? null);
  }
  showExpiries();
}

/** Loads the list. The item of a link that was just saved stays, even if five newer ones came. */
export async function refresh(saved?: Element): Promise<void> {
  const thisRefresh = ++refreshes;
  const { answer, problems = [] } = await ask<Overview>("/api/links");
  // An overtaken answer may lack the newest link.
  if (thisRefresh !== refreshes) return;
  if (!answer) {
    const opening = saved ? "The link is saved, but the list" : "The list";
    const cause = problems.map(({ message }) => message).join(" ");
    return show({ growth: "", "list-problem": `${opening} could not be loaded. ${cause}` });
  }
  const items = answer.newest.map(itemFor);
  showItems(saved && !items.includes(saved) ? [...items, saved] : items);
  show({
    "list-problem": "",
    growth: `Codes have ${answer.length} characters, and grow by one after
      ${count(answer.linksUntilGrowth)} more links.`,
  });
}

/** Shows a saved link at once, without waiting for the list to load. Gives its Copy button. */
export function showSaved(link: Link): HTMLElement {
  const item = itemFor(link);
  list.prepend(item);
  showExpiries();
  refresh(item);
  return find("button", item);
}

find("#reload-list").addEventListener("click", () => refresh());
setInterval(showExpiries, 1000);
