import type { Plan } from "../api.js";
import { find, show } from "./dom.js";
import { count, duration, percent, roughly } from "./format.js";
import { submit } from "./forms.js";

const form = find<HTMLFormElement>("#plan");

async function calculate(): Promise<void> {
  const plan = await submit<Plan>(form);
  find("#figures").classList.toggle("stale", !plan);
  if (!plan) return;
  show({
    codes: count(plan.codes),
    "total-links": count(plan.links),
    "expected-collisions": roughly(plan.expectedCollisions),
    "next-collision": percent(plan.nextCollision),
    "time-to-even-odds": duration(plan.secondsToEvenOdds),
    "even-odds-at": count(plan.evenOddsAt),
    "recommended-length": String(plan.recommendedLength),
  });
}

form.addEventListener("input", calculate);
await calculate();
