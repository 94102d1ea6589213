import type { Steps } from '../../async/steps.ts';
import { allInOrder, inTurns } from '../../async/time-slices.ts';
import { type Copy, groupChains, MOST_COPIES } from '../../chemistry/assembly.ts';
import { joinValues } from '../../data/columns.ts';
import type { Assembly } from '../../data/description.ts';
import { findColumn } from '../../data/fields.ts';
import { boxCentre, boxSize, growBox } from '../../projection/box.ts';
import type { Box, Operator, Vector } from '../../projection/camera.ts';
import { applyOperator, undoOperator } from '../../projection/transform.ts';
import { distance, length, subtract } from '../../projection/vector.ts';
import { copyMask, createMask, intersect, invert, type Mask, unite } from '../masks.ts';
import { pieceOf, type QueryScope } from './matcher.ts';
import { type KeepNear, pointsOf, prepareNear } from './nearby.ts';
import { createValueMarker } from './value-tests.ts';

/** In ångströms. Entries round their operators, so those that place atoms this close together are one. */
const SAME_PLACE = 0.002;
const CORNERS: Vector[] = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Some chains, and a mask of their atoms for each chunk. Chains that the assembly leaves out have no `copies`. */
interface Group {
  masks: Mask[];
  copies?: Copy[];
}

async function findGroups(scope: QueryScope, assembly: Assembly): Promise<Group[]> {
  const { chunks } = scope.frame;
  const groups: Group[] = [];
  const rest = chunks.map(({ count }) => createMask(count).fill(1));
  for (const { chains, copies } of groupChains(assembly)) {
    const mark = createValueMarker({ labels: chains });
    const masks = await allInOrder(chunks.length, async (chunk) =>
      findColumn(scope.frame, assembly.column)
        ? mark(await pieceOf(scope, assembly.column, chunk).load())
        : createMask(chunks[chunk].count).fill(Number(chains.includes(''))),
    );
    for (const [chunk, mask] of masks.entries()) intersect(rest[chunk], invert(copyMask(mask)));
    groups.push({ masks, copies: copies.length > MOST_COPIES ? undefined : copies });
  }
  return [...groups, { masks: rest }];
}

/** Takes an atom to its place in one copy, as another copy sees that in the file's coordinates. */
function seenFrom(viewer: Copy, seen: Copy): Operator {
  const [shift, ...ends] = CORNERS.map((point) =>
    undoOperator(viewer.operator, applyOperator(seen.operator, point)),
  );
  return [0, 1, 2].flatMap((row) => [...ends.map((end) => subtract(end, shift)[row]), shift[row]]);
}

/** The different places in which some copies see others, less those that are out of reach. A capsid has a dozen. */
function* neighbours(viewers: Copy[], seen: Copy[], bounds: Box, reach: number): Steps<Operator[]> {
  const [centre, size] = [boxCentre(bounds), length(boxSize(bounds))];
  const centres = seen.map(({ operator }) => applyOperator(operator, centre));
  const found: { operator: Operator; probes: Vector[] }[] = [];
  for (const viewer of viewers) {
    const own = applyOperator(viewer.operator, centre);
    for (const [at, copy] of seen.entries()) {
      if (distance(own, centres[at]) > size + reach) continue;
      const operator = seenFrom(viewer, copy);
      const probes = CORNERS.map(([x, y, z]) =>
        applyOperator(operator, [centre[0] + size * x, centre[1] + size * y, centre[2] + size * z]),
      );
      const isKnown = found.some((other) =>
        probes.every((probe, corner) => distance(probe, other.probes[corner]) < SAME_PLACE),
      );
      if (!isKnown) found.push({ operator, probes });
    }
    yield;
  }
  return found.map(({ operator }) => operator);
}

function* imagesIn({ min, max }: Box, points: Float64Array, operators: Operator[]): Steps<Float64Array> {
  const images: number[] = [];
  for (const operator of operators) {
    for (let at = 0; at < points.length; at += 3) {
      const image = applyOperator(operator, [points[at], points[at + 1], points[at + 2]]);
      if (image.every((value, axis) => value >= min[axis] && value <= max[axis])) images.push(...image);
    }
    yield;
  }
  return Float64Array.from(images);
}

/** For each chunk, what keeps the atoms that in any of their copies are near any copy of the `marked` ones. */
export async function prepareNearCopies(
  scope: QueryScope,
  assembly: Assembly,
  marked: Mask[],
  reach: number,
): Promise<(chunk: number) => KeepNear> {
  const { source, frame, signal } = scope;
  const groups = await findGroups(scope, assembly);
  const points = await allInOrder(groups.length, async (group) =>
    joinValues(
      await allInOrder(marked.length, async (chunk) =>
        pointsOf(
          await source.load(frame.positions(chunk)),
          intersect(copyMask(marked[chunk]), groups[group].masks[chunk]),
        ),
      ),
    ),
  );
  function* prepare({ copies: viewers }: Group): Steps<KeepNear> {
    const images: Float64Array[] = [];
    for (const [at, { copies }] of groups.entries()) {
      if (!viewers || !copies || points[at].length === 0) images.push(points[at]);
      else {
        const operators = yield* neighbours(viewers, copies, frame.bounds, reach);
        images.push(yield* imagesIn(growBox(frame.bounds, reach + SAME_PLACE), points[at], operators));
      }
    }
    return yield* prepareNear(joinValues(images), reach, frame.count);
  }
  const tests = await allInOrder(groups.length, (group) => inTurns(prepare(groups[group]), signal));
  return (chunk) =>
    function* (positions, mask) {
      const near = createMask(mask.length);
      for (const [at, { masks }] of groups.entries()) {
        const own = intersect(copyMask(mask), masks[chunk]);
        yield* tests[at](positions, own);
        unite(near, own);
      }
      mask.set(near);
    };
}
