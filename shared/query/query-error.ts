/** A stretch of a query's text, in UTF-16 units from 0. */
export interface Place {
  from: number;
  to: number;
}

const NO_PLACE: Place = { from: -1, to: -1 };

/** A query that cannot be answered. `suggestion` can replace the text between `from` and `to`. */
export class QueryError extends Error implements Place {
  override readonly name = 'QueryError';
  readonly from: number;
  readonly to: number;
  readonly suggestion?: string;

  constructor(cause: string, { from, to }: Place = NO_PLACE, suggestion?: string) {
    super(suggestion === undefined ? cause : `${cause} Did you mean ${suggestion}?`);
    this.from = from;
    this.to = to;
    this.suggestion = suggestion;
  }
}

/** The message with the place of the mistake, in one line, for where the query cannot be marked. */
export function locateMistake({ message, from }: QueryError): string {
  return from < 0 ? message : `At character ${from + 1} of the query: ${message}`;
}

/** Insertions, deletions, replacements and swaps of neighbours. */
function editDistance(first: string, second: string): number {
  const rows = [Array.from({ length: second.length + 1 }, (_, column) => column)];
  for (let row = 1; row <= first.length; row++) {
    const costs = [row];
    for (let column = 1; column <= second.length; column++) {
      const swapped = first[row - 1] === second[column - 2] && first[row - 2] === second[column - 1];
      costs[column] = Math.min(
        costs[column - 1] + 1,
        rows[row - 1][column] + 1,
        rows[row - 1][column - 1] + Number(first[row - 1] !== second[column - 1]),
        swapped && row > 1 && column > 1 ? rows[row - 2][column - 2] + 1 : Infinity,
      );
    }
    rows.push(costs);
  }
  return rows[first.length][second.length];
}

const simplify = (name: string): string => name.toLowerCase().replace(/[\s_.-]/g, '');

/** The name that a word is most likely a slip for: one mistake in up to five letters, two in more. */
export function nearestName(word: string, names: Iterable<string>): string | undefined {
  const typed = simplify(word).slice(0, 100);
  let best: string | undefined;
  let limit = typed.length < 3 ? 0 : typed.length < 6 ? 1 : 2;
  for (const name of names) {
    const simple = simplify(name);
    if (Math.abs(simple.length - typed.length) > limit) continue;
    const distance = editDistance(typed, simple);
    if (distance > limit) continue;
    best = name;
    limit = distance - 1;
  }
  return best;
}
