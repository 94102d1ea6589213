import type { Range } from '../data/fields.ts';
import type { QueryScope } from '../query/evaluate.ts';
import { allOf, EVERYTHING, type Predicate } from '../query/predicate.ts';
import { type FullPart, resolvePart } from '../shapes/parts.ts';
import { SHAPES } from '../shapes/shapes.ts';
import { inAll, inAny, type Marks, markNothing, outside } from '../style/ball-marks.ts';
import type { FullStyle } from '../style/defaults.ts';
import type { Colour, ShapeName, Size } from '../style/style.ts';
import type { DrawnPart } from './drawings.ts';
import type { Membership } from './membership.ts';
import { type LayerSource, rangeOf } from './source.ts';

/** More atoms than this would bury the chains that they are drawn on. */
const MOST_REVEALED = 600;

interface Subject {
  style: FullStyle;
  parts: readonly FullPart[];
  membership: Membership;
  scope: QueryScope & { source: LayerSource };
}

/** The layer's own colours and sizes mean one thing in every part. A part's own span its own balls. */
async function rangeFor(
  choice: Colour | Size,
  layers: Colour | Size,
  source: LayerSource,
  among: Predicate,
): Promise<Range> {
  if (choice.by !== 'value') return [0, 1];
  const balls = choice === layers ? EVERYTHING : among;
  if (!('log' in choice && choice.log)) return choice.range ?? rangeOf(source, choice.column, balls);
  if (choice.range && Math.min(...choice.range) > 0) return choice.range;
  // A logarithm starts at the least value that has one.
  const positive: Predicate = {
    kind: 'values',
    field: choice.column,
    test: { intervals: [{ low: '0', strict: true }] },
  };
  const [low, high] = await rangeOf(source, choice.column, allOf(balls, positive));
  return low > 0 ? [low, Math.max(low, choice.range?.[1] ?? high)] : [1, 10];
}

/**
 * A trace passes through few of its atoms, so a selected side chain or water would not show. These are the
 * selected atoms to draw as well: a small highlight, a small isolation within the parts, and what no part has of
 * a large highlight.
 */
function revealedAtoms({ selections }: Membership, drawn: Marks | undefined): (Marks | undefined)[] {
  return selections.flatMap(({ effect, count, marks }) => {
    if (count <= MOST_REVEALED && effect !== 'hide')
      return inAll(marks, effect === 'isolate' ? drawn : undefined);
    return effect === 'highlight' && drawn ? inAll(marks, outside(drawn)) : [];
  });
}

/** The parts that are on show, and at least one part to draw, though it may be empty. */
export async function listDrawnParts({
  style,
  parts,
  membership,
  scope,
}: Subject): Promise<{ listed: DrawnPart[]; drawn: DrawnPart[] }> {
  const { source, frame } = scope;
  async function measure(part: FullPart, marks?: Marks, among = EVERYTHING): Promise<DrawnPart> {
    const [colourRange, sizeRange] = await Promise.all([
      rangeFor(part.colour, style.colour, source, among),
      rangeFor(part.size, style.size, source, among),
    ]);
    const { by } = part.colour;
    const painter =
      by === 'structure' || by === 'sequence'
        ? (await import('../style/residue-colours.ts')).residuePainter(by, scope)
        : undefined;
    return { ...part, marks, colourRange, sizeRange, painter };
  }
  const unlisted = (shape: ShapeName, marks: Marks | undefined): Promise<DrawnPart> =>
    measure(resolvePart({ name: '', shape }, style, source.calibration, frame), marks);

  const listed = await Promise.all(
    parts.flatMap((part, place) =>
      part.hidden ? [] : measure(part, membership.parts[place].marks, membership.parts[place].predicate),
    ),
  );
  if (listed.length === 0) return { listed, drawn: [await unlisted('balls', markNothing(frame))] };
  const revealed = listed.some(({ shape }) => SHAPES[shape].anchors)
    ? revealedAtoms(membership, inAny(...listed.map(({ marks }) => marks)))
    : [];
  if (revealed.length === 0) return { listed, drawn: listed };
  // Before the other parts of its shape, whose own look then wins.
  const place = listed.findIndex(({ shape }) => shape === 'ball-and-stick');
  const atoms = await unlisted('ball-and-stick', inAny(...revealed));
  return { listed, drawn: listed.toSpliced(place < 0 ? listed.length : place, 0, atoms) };
}
