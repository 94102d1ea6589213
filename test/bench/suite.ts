/** One line of a benchmark's table. A ratio above 1 means that Ballroom is better. */
export interface Row {
  id: string;
  ours: number;
  peer: number | null;
  peerName: string | null;
  unit: string;
  ratio: number | null;
}

/** Measures the rows that `wanted` accepts. Progress and detail go to standard error. */
export type Suite = (wanted: (id: string) => boolean) => AsyncIterable<Row>;

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

export function quantile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))];
}

/** A row where less is better. */
export function compare(id: string, ours: number, peer: number, peerName: string, unit: string): Row {
  return { id, ours, peer, peerName, unit, ratio: peer / ours };
}

/** A row with no peer. */
export function figure(id: string, ours: number, unit: string): Row {
  return { id, ours, peer: null, peerName: null, unit, ratio: null };
}

/** Of several cases of one row, the one with the lowest ratio. */
export function worst(rows: readonly Row[]): Row {
  return rows.reduce((a, b) => ((b.ratio ?? 0) < (a.ratio ?? 0) ? b : a));
}
