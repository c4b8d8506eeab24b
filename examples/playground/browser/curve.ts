// The odds of at least one collision, by the number of random draws.

import type { Run } from "../api.js";
import { find, svg } from "./dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [40, 388, 24, 184];
const STEP = 50;

export function drawCurve(run: Run, drawn: number, firstCollision?: number): void {
  const span = Math.max(200, Math.ceil((firstCollision ?? 0) / STEP) * STEP);
  const x = (draws: number) => LEFT + (draws / span) * (RIGHT - LEFT);
  const y = (odds: number) => BOTTOM - odds * (BOTTOM - TOP);
  const yAt = (draws: number) => y(run.anyCollision[draws] ?? 1);
  const line = (end: number) =>
    Array.from({ length: end + 1 }, (_, draws) => `${x(draws)},${yAt(draws)}`).join(" ");

  const reached = Math.min(firstCollision ?? drawn, span);
  const even = { x: x(run.evenOddsAt), y: yAt(run.evenOddsAt) };
  // The label keeps to the side that the first collision leaves free.
  const evenLabel =
    (firstCollision ?? 0) > run.evenOddsAt
      ? { class: "even end", x: even.x - 8, y: even.y - 7 }
      : { class: "even", x: even.x + 8, y: even.y + 17 };
  const parts = [
    ...[0, 0.5, 1].flatMap((odds) => [
      svg("path", { class: "rule", d: `M${LEFT} ${y(odds)}H${RIGHT}` }),
      svg("text", { class: "end", x: LEFT - 6, y: y(odds) + 4 }, `${odds * 100}%`),
    ]),
    ...Array.from({ length: span / STEP + 1 }, (_, tick) =>
      svg("text", { x: x(tick * STEP), y: BOTTOM + 17 }, String(tick * STEP)),
    ),
    svg("polygon", { class: "reached", points: `${line(reached)} ${x(reached)},${BOTTOM}` }),
    svg("polyline", { points: line(span) }),
    svg("path", { class: "even", d: `M${even.x} ${BOTTOM}V${even.y}` }),
    svg("circle", { class: "even", cx: even.x, cy: even.y, r: 3.5 }),
    svg("text", evenLabel, `even odds at ${run.evenOddsAt}`),
  ];
  if (firstCollision) {
    const at = x(firstCollision);
    const labelAt = Math.min(Math.max(at, LEFT + 55), RIGHT - 70);
    parts.push(
      svg("path", { class: "first", d: `M${at} ${BOTTOM}V${TOP - 6}` }),
      svg("circle", { class: "first", cx: at, cy: yAt(firstCollision), r: 4.5 }),
      svg("text", { class: "first", x: labelAt, y: 12 }, `first collision at ${firstCollision}`),
    );
  }
  find("#curve").replaceChildren(...parts);
}
