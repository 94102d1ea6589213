import { inTurn } from '../async/time-slices.ts';
import { AROMATIC } from '../data/frame.ts';
import type { ShapeMembers, StickLinks } from './shape.ts';
import { dashes, linkStrokes, type Stroke } from './strokes.ts';

type Line = Pick<Stroke, 'span' | 'offset'>;

const WHOLE = [0, 1] as const;
/** The lines of each order of bond. An aromatic bond is a single one, with dashes on the inside of its ring. */
const LINES: Record<number, Line[]> = {
  2: [-0.125, 0.125].map((offset) => ({ span: WHOLE, offset })),
  3: [-0.2, 0, 0.2].map((offset) => ({ span: WHOLE, offset })),
  [AROMATIC]: dashes(2, 0.3, 0.7).map((span) => ({ span, offset: 0.36 })),
};
/** Of a single bond. */
const THICKNESS = { multiple: 0.55, dashed: 0.35 };

/** Of some bonds between members, those that are one plain stick, and the sticks of the rest. */
export async function splitByOrder(
  pairs: Uint32Array,
  { scope: { frame }, balls: listBalls }: ShapeMembers,
): Promise<{ singles: Uint32Array; multiple: StickLinks[] }> {
  const [listed = [], orders = []] = await Promise.all([frame.bonds?.load(), frame.bondOrders?.load()]);
  return inTurn(() => {
    const keyOf = (first: number, second: number): number =>
      Math.min(first, second) * frame.count + Math.max(first, second);
    const known = new Map<number, number>();
    for (let bond = 0; bond < orders.length; bond++)
      if (orders[bond] > 1) known.set(keyOf(listed[2 * bond], listed[2 * bond + 1]), orders[bond]);
    const balls = listBalls();
    const orderOf = (from: number, to: number): number => known.get(keyOf(balls[from], balls[to])) ?? 1;
    const neighbours = Array.from(balls, (): number[] => []);
    for (let end = 0; end < pairs.length; end++) neighbours[pairs[end]].push(pairs[end ^ 1]);

    const singles: number[] = [];
    const [multiple, dashed]: Stroke[][] = [[], []];
    for (let at = 0; at < pairs.length; at += 2) {
      const [from, to] = [pairs[at], pairs[at + 1]];
      const order = orderOf(from, to);
      if (order === 1 || order === AROMATIC) singles.push(from, to);
      if (order === 1) continue;
      // The lines lie in the plane of a third atom, which for a ring is one of the ring's.
      const others = [from, to].flatMap((end) =>
        neighbours[end].flatMap((other) => (other === from || other === to ? [] : { end, other })),
      );
      const beside = (others.find(({ end, other }) => orderOf(end, other) === order) ?? others[0])?.other;
      (order === AROMATIC ? dashed : multiple).push(
        ...LINES[order].map((line) => ({ ...line, from, to, beside })),
      );
    }
    return {
      singles: Uint32Array.from(singles),
      multiple: [linkStrokes(multiple, THICKNESS.multiple), linkStrokes(dashed, THICKNESS.dashed)],
    };
  });
}
