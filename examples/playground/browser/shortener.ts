import type { Link, Overview } from "../api.js";
import { find, show } from "./dom.js";
import { count } from "./format.js";
import { ask, showProblem, submit } from "./forms.js";

const form = find<HTMLFormElement>("#shorten");
const list = find("#links");

async function copy(address: string, button: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(address);
  } catch {
    return showProblem(form, { message: "The browser refused. Copy the link by hand." });
  }
  for (const other of list.querySelectorAll("button")) other.textContent = "Copy";
  button.textContent = "Copied";
}

function describeExpiry({ expiresAt, expired }: Link): string {
  if (expiresAt === null) return "";
  const when = new Date(expiresAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return `${expired ? "Expired" : "Expires"} ${when}`;
}

function listItem(link: Link): Node {
  const item = document.importNode(find<HTMLTemplateElement>("#link").content, true);
  const address = `${location.origin}/${link.code}`;
  find<HTMLAnchorElement>("a", item).href = address;
  find(".host", item).textContent = `${location.host}/`;
  find(".code", item).textContent = link.code;
  find(".target", item).textContent = link.url;
  find(".expiry", item).textContent = describeExpiry(link);
  const button = find("button", item);
  button.addEventListener("click", () => copy(address, button));
  return item;
}

async function refresh(): Promise<void> {
  const { answer, problem } = await ask<Overview>(form.action);
  if (!answer) return showProblem(form, problem);
  list.replaceChildren(...answer.newest.map(listItem));
  show({
    growth: `Codes have ${answer.length} characters, and grow by one after
      ${count(answer.linksUntilGrowth)} more links.`,
  });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  if (!(await submit(form))) return form.querySelector<HTMLElement>("[aria-invalid]")?.focus();
  form.reset();
  await refresh();
  list.querySelector("button")?.focus();
});

await refresh();
