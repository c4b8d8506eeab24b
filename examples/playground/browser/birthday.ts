// Plays a run of draws on the grid and the curve.

import type { Run } from "../api.js";
import { drawCurve } from "./curve.js";
import { find, show } from "./dom.js";
import { count, percent, roughly } from "./format.js";
import { submit } from "./forms.js";
import { clearGrid, fillCell, ringCell } from "./grid.js";

interface Game {
  run: Run;
  drawn: number;
  collisions: number;
  firstCollision?: number;
}

const form = find<HTMLFormElement>("#birthday");
let game: Promise<Game | undefined>;
let shownRun: Run | undefined;
let timer: number | undefined;
let restarts = 0;

const isOver = ({ run, drawn }: Game) => drawn === run.draws.length;

function verdict({ run, drawn, firstCollision }: Game): string {
  const draw = firstCollision && run.draws[firstCollision - 1];
  if (draw) {
    const earlier = run.draws.findIndex(({ code }) => code === draw.code) + 1;
    return `Draw ${firstCollision} gave “${draw.code}”, as draw ${earlier} had.
      The odds of a collision by then were ${percent(run.anyCollision[firstCollision] ?? 1)}.`;
  }
  if (drawn === run.draws.length) return "Every code was used once: a counter never collides.";
  return drawn
    ? "No collision yet."
    : `There are ${count(run.draws.length)} codes. How soon will one repeat?`;
}

function render(current: Game): void {
  const { run, drawn, collisions, firstCollision } = current;
  const last = run.draws[drawn - 1];
  if (last) ringCell(last.cell);
  drawCurve(run, drawn, firstCollision);
  show({
    drawn: count(drawn),
    collisions: count(collisions),
    expected: roughly(run.expectedCollisions[drawn] ?? 0),
    "last-code": last?.code ?? "–",
    "last-source": last?.source ? `Last drawn from ${last.source}` : "",
  });
  // A screen reader speaks each change of it.
  if (find("#verdict").textContent !== verdict(current)) show({ verdict: verdict(current) });
}

function drawOne(current: Game): void {
  const draw = current.run.draws[current.drawn];
  if (!draw) return;
  current.drawn += 1;
  if (!fillCell(draw.cell)) return;
  current.collisions += 1;
  current.firstCollision ??= current.drawn;
}

function pause(): void {
  clearInterval(timer);
  timer = undefined;
  show({ run: "Run" });
}

function showEmpty(run: Run): Game {
  const fresh = { run, drawn: 0, collisions: 0 };
  shownRun = run;
  clearGrid(run.symbols);
  render(fresh);
  return fresh;
}

async function newGame(): Promise<Game | undefined> {
  pause();
  // The old picture goes at once, since the new draws may be late or never come.
  if (shownRun) showEmpty(shownRun);
  const run = await submit<Run>(form);
  return run && showEmpty(run);
}

/** Draws until `isDone`, faster as the grid fills. A game with no more to show is replaced. */
async function play(isDone: (current: Game) => boolean, isSpent = isOver): Promise<void> {
  const restartsAtPress = restarts;
  const previous = await game;
  if (restarts !== restartsAtPress) return;
  if (!previous || isSpent(previous)) game = newGame();
  const current = await game;
  if (!current || restarts !== restartsAtPress) return;

  const step = (): void => {
    let finished = false;
    for (let left = current.drawn / 30; left >= 0 && !finished; left -= 1) {
      drawOne(current);
      finished = isOver(current) || isDone(current);
    }
    render(current);
    if (finished) pause();
  };
  pause();
  show({ run: "Pause" });
  timer = setInterval(step, 30);
  step();
}

const hasCollided = (current: Game) => current.collisions > 0 || isOver(current);
const restart = () => {
  restarts += 1;
  game = newGame();
};

find("#draw-one").addEventListener("click", () => play(() => true));
find("#run").addEventListener("click", () => (timer ? pause() : play(isOver)));
find("#reset").addEventListener("click", restart);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  play(hasCollided, hasCollided);
});
form.addEventListener("change", restart);
restart();
