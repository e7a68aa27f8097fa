/** Places a workflow's steps on a grid, each to the right of those that it waits for. */

export interface Cell {
  column: number;
  row: number;
  /** The steps that get an arrow to this one. A wait that a longer path implies has none. */
  sources: number[];
}

/** `waits` holds, for each step, the earlier steps that it waits for. */
export function layOut(waits: number[][]): Cell[] {
  const cells: Cell[] = [];
  const ancestors: Set<number>[] = [];
  for (const producers of waits) {
    const implied = new Set(producers.flatMap((producer) => [...(ancestors[producer] ?? [])]));
    ancestors.push(new Set([...implied, ...producers]));
    const column = Math.max(-1, ...producers.map((producer) => cells[producer]?.column ?? 0)) + 1;
    cells.push({ column, row: 0, sources: producers.filter((producer) => !implied.has(producer)) });
  }

  // A step holds its row as far as its longest arrow runs, so that no arrow passes behind another step.
  const taken = new Set<string>();
  for (const [step, cell] of cells.entries()) {
    const targets = cells.filter(({ sources }) => sources.includes(step));
    const length = Math.max(1, ...targets.map(({ column }) => column - cell.column));
    const span = () => Array.from({ length }, (_, offset) => `${cell.column + offset} ${cell.row}`);
    cell.row = cells.find((_, source) => cell.sources.includes(source))?.row ?? 0;
    while (span().some((place) => taken.has(place))) cell.row++;
    for (const place of span()) taken.add(place);
  }
  return cells;
}
