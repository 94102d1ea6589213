import { isFlat, NO_AXIS } from '#shared/data/description';
import { list, type Place, quote } from '../format-error.ts';
import type { Axes } from './assemble.ts';

/** Each is the names that one axis goes by. */
const TRIPLES = [
  ['x', 'y', 'z'],
  [
    'easting|east|eastings|e|rechtswert|x',
    'northing|north|northings|n|hochwert|y',
    'elevation|elev|height|altitude|alt|up|h|rl|level|hoehe|hohe|depth|z',
  ],
  ['longitude|long|lon|lng', 'latitude|lat', 'elevation|elev|height|altitude|alt|depth|h|z'],
].map((triple) => triple.map((names) => names.split('|')));
const NUMBERINGS = ['0 1 2', '1 2 3', 'one two three'].map((words) => words.split(' ').map((word) => [word]));

const POSITION = /^(pos|position|coords?|coordinates?|points?|cartn|centroid|cent(er|re)|loc|location|p|r|)$/;
const EMBEDDING =
  /umap|t ?sne|^(x )?(sne|pca?|pcoa?|dim|dimension|axis|comp|component|mds|nmds|dc|phate|pacmap|spatial|projection)$|principal|embed/;
const NOT_POSITION =
  /^(v|f|n|i|a|d|q|mu|vel|velocity|force|normal|omega|tq|scale|rot|size|sigma|err|error|std)$/;
const STATISTIC = /^(score|value|err|error|std|sigma)$/;

/** A name as lower-case words, without accents or a unit in brackets: `PosX (µm)` gives `pos x`. */
export function plainName(name: string): string {
  return name
    .slice(0, 200)
    .replace(/(?<=\S)\s*[([{](?!\d+[)\]}]).*[)\]}]\s*$/, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/(\p{L})(\d)/gu, '$1 $2')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

interface Match {
  axes: Axes;
  /** Lower is better. */
  rank: number;
}

/**
 * Names that are alike but for one word from each of `parts`, such as `pos x`, `pos y` and `pos z`, each set with the
 * words that it shares. The third may be missing.
 */
function* families(names: readonly string[], parts: readonly string[][]): Generator<[Axes, string]> {
  const plain = names.map((name) =>
    plainName(name).replace(/^(pos|coord|p|r)([xyz])$|^([xyz])(pos|coord|c|u)$/, '$1$3 $2$4'),
  );
  const byPlain = new Map(plain.map((name, index) => [name, names[index]] as const).reverse());
  for (const [index, name] of plain.entries()) {
    const words = name.split(' ');
    const at = words.findLastIndex((word) => parts[0].includes(word));
    if (at < 0) continue;
    const [y, z = NO_AXIS] = [parts[1], parts[2]].map((choices) =>
      choices.map((word) => byPlain.get(words.with(at, word).join(' '))).find(Boolean),
    );
    if (y) yield [[names[index], y, z], words.toSpliced(at, 1).join(' ')];
  }
}

/** Beside a width, a height is the size of a box and not its place. */
function withoutBoxHeight(names: readonly string[]): readonly string[] {
  const plain = new Set(names.map(plainName));
  const sizes = [plain.has('w') && 'h', plain.has('width') && 'height'];
  return names.filter((name) => !sizes.includes(plainName(name)));
}

function* matches(names: readonly string[]): Generator<Match> {
  // `z_acc` belongs with `x_acc` and `y_acc`, and is no third to `x` and `y`.
  const inFamily = [...families(names, TRIPLES[0])].flatMap(([axes]) => (isFlat({ axes }) ? [] : axes));
  const firstWords = names.map((name) => {
    const [first, second] = plainName(name).split(' ');
    return inFamily.includes(name) || STATISTIC.test(second ?? '') ? '' : first;
  });
  for (const [order, parts] of TRIPLES.entries()) {
    for (const [axes, rest] of families(names, parts)) {
      if (!NOT_POSITION.test(rest))
        yield { axes, rank: (rest ? (POSITION.test(rest) ? 1 : 2) : 0) + order / 4 };
    }
    const [x, y, z] = parts.map((words) => names.find((_, index) => words.includes(firstWords[index])));
    if (x && y && z) yield { axes: [x, y, z], rank: 3 };
  }
  for (const parts of NUMBERINGS) {
    for (const [axes, rest] of families(names, parts)) {
      if (rest && (POSITION.test(rest) || rest === 'x')) yield { axes, rank: 4 };
      else if (EMBEDDING.test(rest)) yield { axes, rank: /umap|sne/.test(rest) ? 5 : 6 };
    }
  }
}

/** Finds the coordinates under the names that people use. `sure` is false if others could have been meant. */
export function namedAxes(names: readonly string[]): { axes: Axes; sure: boolean } | undefined {
  const all = [...matches(withoutBoxHeight(names))].sort((a, b) => a.rank - b.rank);
  const solid = all.filter((match) => !isFlat(match));
  const isEmbedding = ({ rank }: Match): boolean => rank >= 5;
  const isAnyVector = ({ rank }: Match): boolean => Math.floor(rank) === 2;
  // Three names of places beat any two, as `x, y, elev_m` does `x, y`. Three of an embedding, or of a vector that may be
  // no place, such as `acc_x`, beat only two of their own kind.
  const mayWin = (match: Match): boolean =>
    isEmbedding(match) ? match.rank === all[0].rank : !isAnyVector(match) || isAnyVector(all[0]);
  const best = solid.find(mayWin) ?? all[0];
  return best && { axes: best.axes, sure: best.rank < 0.5 && !isFlat(best) };
}

/** Finds the columns that the user asked for: by name, in any case, or by number from 1. */
export function chosenAxes(place: Place, names: readonly string[], wanted: Axes): Axes {
  const [x, y, z] = wanted.map((choice, axis) => {
    if (axis === 2 && /^(none)?$/i.test(choice) && !names.includes(choice)) return NO_AXIS;
    const name =
      names.find((candidate) => candidate === choice) ??
      names.find((candidate) => candidate.toLowerCase() === choice.trim().toLowerCase()) ??
      names.find((candidate) => plainName(candidate) === plainName(choice)) ??
      names[Number(choice) - 1];
    if (name === undefined)
      throw place.fail(`there is no column ${quote(choice)}; the columns are ${list(names)}`);
    return name;
  });
  return [x, y, z];
}

export function guessNotice(axes: Axes): string {
  return isFlat({ axes })
    ? `Took ${list(axes.slice(0, 2))} as x and y.`
    : `Took ${list(axes)} as x, y and z.`;
}

/** The page shows this too, so it names no flag. */
export const CHOOSE_AXES = 'give them those names, or choose the columns from the command line';
