import type { Plan } from "../api.js";
import { find, show } from "./dom.js";
import { count, duration, percent, roughly } from "./format.js";
import { submit } from "./forms.js";

const form = find<HTMLFormElement>("#plan");
const figures = find("#figures");
const length = find<HTMLInputElement>("#length");

async function calculate(): Promise<void> {
  const plan = await submit<Plan>(form);
  // An overtaken request leaves the figures to the later one.
  if (!plan && !form.querySelector(".problem:not(:empty)")) return;
  figures.classList.toggle("overfull", plan?.fits === false);
  if (!plan) {
    for (const figure of figures.querySelectorAll("[id]")) figure.textContent = "–";
    return;
  }
  // The longest figure may need two lines, and should then break between groups of digits.
  const groups = count(plan.codes).split(/(?<=,)/);
  find("#codes").replaceChildren(
    ...groups.flatMap((part) => [part, document.createElement("wbr")]),
  );
  show({
    "total-links": count(plan.links),
    "time-to-full": duration(plan.secondsToFull),
    "expected-collisions": roughly(plan.expectedCollisions),
    "next-collision": percent(plan.nextCollision),
    "time-to-even-odds": duration(plan.secondsToEvenOdds),
    "even-odds-at": count(plan.evenOddsAt),
    "recommended-length": String(plan.recommendedLength),
  });
}

// A field of type "number" would do this, but browsers drop or hide what they cannot read in one.
length.addEventListener("keydown", (event) => {
  const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!step || !/^\d+$/.test(length.value)) return;
  event.preventDefault();
  length.value = String(Math.max(1, Number(length.value) + step));
  calculate();
});
form.addEventListener("input", calculate);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  calculate();
});
await calculate();
