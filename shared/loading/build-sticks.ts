import { allInOrder, inTurn } from '../async/time-slices.ts';
import { countUp, joinColumns, joinValues, pickRows, pickValues } from '../data/columns.ts';
import type { Piece } from '../data/dataset.ts';
import { findColumn, numbersOf } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import type { QueryScope } from '../query/evaluate.ts';
import { markedBalls } from '../query/masks.ts';
import type { MeshLinks, ShapeMembers } from '../shapes/shape.ts';
import { SHAPES } from '../shapes/shapes.ts';
import { maskOf } from '../style/ball-marks.ts';
import { typicalRadius } from '../style/sizes.ts';
import type { ChunkBuffers } from './chunk-buffers.ts';
import type { FramePlan } from './plan.ts';
import { bondsPiece, piecesRead } from './stick-pieces.ts';
import { gather, type Places, type StickSet, surfaceThrough, type UnsizedMesh } from './sticks.ts';

/** The pairs that have both balls among the members, in the members' own numbers. */
function pairsAmong(pairs: Uint32Array, places: readonly Uint32Array[], { frame }: QueryScope): Uint32Array {
  const numbers = new Int32Array(frame.count).fill(-1);
  let member = 0;
  for (const [chunk, own] of places.entries())
    for (let at = 0; at < own.length; at++) numbers[frame.chunks[chunk].first + own[at]] = member++;
  const kept = new Uint32Array(pairs.length);
  let filled = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    if (numbers[pairs[at]] < 0 || numbers[pairs[at + 1]] < 0) continue;
    kept[filled++] = numbers[pairs[at]];
    kept[filled++] = numbers[pairs[at + 1]];
  }
  return kept.subarray(0, filled);
}

function ballsAt(places: Places, { frame }: QueryScope): Uint32Array {
  if (!places) return countUp(frame.count);
  return gather(
    places.map((own, chunk) => own.map((ball) => frame.chunks[chunk].first + ball)),
    undefined,
    1,
  );
}

function membersOf(
  scope: QueryScope,
  places: Places,
  positions: Float32Array,
): Omit<ShapeMembers, 'copies' | 'onFace'> {
  const { source, frame } = scope;
  const { roles } = source.dataset.description;
  async function join(pieceAt: (chunk: number) => Piece<Column>): Promise<Column> {
    const parts = await allInOrder(frame.chunks.length, async (chunk) => {
      if (places?.[chunk].length === 0) return [];
      const column = await source.load(pieceAt(chunk));
      return [places ? await inTurn(() => pickRows(column, places[chunk])) : column];
    });
    return inTurn(() => joinColumns(parts.flat()));
  }
  return {
    positions,
    scope,
    balls: () => ballsAt(places, scope),
    has: (role) => findColumn(frame, roles[role]) !== undefined,
    async column(role) {
      const column = findColumn(frame, roles[role]);
      return column && join((chunk) => frame.column(column.name, chunk));
    },
    rows: async () => numbersOf(await join(frame.rows)),
    async listedBonds() {
      const piece = bondsPiece(scope);
      const pairs = piece && (await source.load(piece));
      if (!pairs?.length) return undefined;
      return places ? inTurn(() => pairsAmong(pairs, places, scope)) : pairs;
    },
  };
}

/** Where nothing is hidden the triangles stay the same array, so that renderers keep their uploads. */
function paintMesh(link: MeshLinks, ofMembers: Uint32Array): Pick<UnsizedMesh, 'colours' | 'triangles'> {
  const colours = pickValues(ofMembers, link.members);
  const lids = link.lids?.(colours);
  return {
    colours,
    triangles: lids?.length ? (joinValues([link.triangles, lids]) as Uint32Array) : link.triangles,
  };
}

/** The sticks and meshes of each drawing of a whole frame. Those in `earlier` that still hold are only painted again. */
export function buildSticks(
  { recipe, frame, arranged, origin, drawings, periodicity }: FramePlan,
  chunks: readonly ChunkBuffers[],
  earlier: readonly (StickSet | undefined)[],
): Promise<(StickSet | undefined)[]> {
  const scope = { source: recipe.source, frame };
  return allInOrder(drawings.length, async (drawing) => {
    const { lead, members } = drawings[drawing];
    const { link } = SHAPES[lead.shape];
    if (!link || chunks.length === 0) return undefined;
    const inputs = chunks.map(({ positions }, chunk) => [
      positions.data,
      members?.(chunk).key,
      ...piecesRead(scope, lead, chunk).map((piece) => piece.key),
    ]);
    const copies = drawings[drawing].copies?.length ?? 1;
    const onFace = periodicity.faces && !!drawings[drawing].copies?.every(({ operator }) => operator);
    const key = [lead.shape, copies, origin, frame.bonds?.key, inputs].join('|');
    const known = earlier.find((set) => set?.key === key);
    const places =
      known?.places ??
      (members &&
        (await allInOrder(chunks.length, async (chunk) => markedBalls(maskOf(await members(chunk).load())))));
    const batches = chunks.map((chunk) => chunk.batches[drawing]);
    const colours = await inTurn(() =>
      gather(
        batches.map((batch) => batch.colours),
        places,
        1,
      ),
    );
    if (colours.length === 0) return undefined;
    const positions = known
      ? new Float32Array()
      : await inTurn(() =>
          gather(
            batches.map((batch) => batch.positions),
            places,
            3,
          ),
        );
    const fresh = known
      ? []
      : await link({ ...membersOf(scope, places, positions), cell: arranged.cell, copies, onFace });
    const links = known?.links ?? fresh.filter((each) => 'ends' in each);
    const meshLinks = known?.meshLinks ?? fresh.filter((each) => 'surface' in each);
    const sticks = await allInOrder(links.length, (at) =>
      inTurn(() => ({
        thickness: links[at].thickness,
        ends: known?.batches[at].ends ?? links[at].ends(positions),
        colours: links[at].colours(colours),
      })),
    );
    let balls: Uint32Array | undefined;
    const meshes = await allInOrder(meshLinks.length, (at) =>
      inTurn((): UnsizedMesh => {
        const painted = paintMesh(meshLinks[at], colours);
        if (known) return { ...known.meshes[at], ...painted };
        const surface = surfaceThrough(meshLinks[at], positions);
        // Made here, in a time slice and ahead of playback, for the radius that it most likely gets.
        surface(typicalRadius(lead.size, recipe.source.calibration) * lead.scale);
        balls ??= ballsAt(places, scope);
        return { ...painted, surface, balls: pickValues(balls, meshLinks[at].members) };
      }),
    );
    return { key, places, links, batches: sticks, meshLinks, meshes };
  });
}
