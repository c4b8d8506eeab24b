// The picture of all two-character codes: the first character picks the row.

import { find, svg } from "./dom.js";

const grid = find<SVGElement>("#grid");
const ring = svg("circle", { class: "ring", r: 1.6 });
let cells: Element[] = [];
let side = 0;

const centre = (cell: number) => ({ x: (cell % side) + 0.5, y: Math.floor(cell / side) + 0.5 });

export function clearGrid(symbols: string[]): void {
  // Building thousands of cells anew is slow enough to feel.
  if (side === symbols.length) {
    for (const cell of cells) cell.removeAttribute("class");
    ring.remove();
    return;
  }
  side = symbols.length;
  cells = Array.from({ length: side * side }, (_, cell) => {
    const { x, y } = centre(cell);
    return svg("rect", { x: x - 0.42, y: y - 0.42, width: 0.84, height: 0.84, rx: 0.15 });
  });
  const labels = symbols.flatMap((symbol, at) =>
    "0anAMZ".includes(symbol)
      ? [
          svg("text", { x: at + 0.5, y: -0.8 }, symbol),
          svg("text", { x: -1.4, y: at + 1.1 }, symbol),
        ]
      : [],
  );
  grid.replaceChildren(...cells, ...labels);
}

/** Fills a cell, and tells whether it was taken already. */
export function fillCell(cell: number): boolean {
  const classes = cells[cell]?.classList;
  const taken = classes?.contains("taken") ?? false;
  classes?.add(taken ? "collision" : "taken");
  return taken;
}

export function ringCell(cell: number): void {
  const { x, y } = centre(cell);
  ring.setAttribute("transform", `translate(${x} ${y})`);
  grid.append(ring);
}
