import { allInOrder, inTurn, inTurns } from '../async/time-slices.ts';
import { findBonds } from '../chemistry/find-bonds.ts';
import { joinColumns, joinValues } from '../data/columns.ts';
import { findColumn, numbersOf } from '../data/fields.ts';
import type { Column } from '../data/frame.ts';
import { loadField } from '../query/data-source.ts';
import type { BallBatch, StickBatch } from '../raster/drawable.ts';
import { bondColours, bondEnds, bondsWithinCell, uniteBonds } from '../shapes/bonds.ts';
import { BACKBONE_RADIUS, backboneColours, backboneEnds, findBackbone } from '../shapes/trace.ts';
import { typicalRadius } from '../style/sizes.ts';
import type { ChunkBuffers } from './chunk-buffers.ts';
import type { FramePlan } from './plan.ts';

/** In ångströms. */
const BOND_RADIUS = 0.15;
/** Between particles, as a share of their radius. */
const LINK_SHARE = 0.4;
/** Ball indices to a batch, which bounds each piece of work. */
const BATCH_INDICES = 65_536;

/** Which balls a batch of sticks joins, as the ways to its arrays from those of the whole frame. */
export interface Links {
  ends(positions: Float32Array): Float32Array;
  colours(balls: Uint32Array, plan: FramePlan): Uint32Array;
}

/** A frame's bonds or its backbone. */
export interface StickSet {
  /** Equal keys mean the same sticks in the same places. */
  key: string;
  links: Links[];
  batches: StickBatch[];
}

export function joinPositions(balls: readonly BallBatch[]): Float32Array {
  return joinValues(balls.map(({ positions }) => positions)) as Float32Array;
}

function batchStarts(length: number): number[] {
  return Array.from({ length: Math.ceil(length / BATCH_INDICES) }, (_, batch) => batch * BATCH_INDICES);
}

async function wholeColumn(
  { recipe, frame }: FramePlan,
  name: string | undefined,
): Promise<Column | undefined> {
  if (name === undefined || !findColumn(frame, name)) return undefined;
  const parts = await allInOrder(frame.chunks.length, (chunk) =>
    loadField(recipe.source, frame, name, chunk),
  );
  return inTurn(() => joinColumns(parts));
}

async function linkBonds(plan: FramePlan, positions: Float32Array): Promise<Links[]> {
  const { frame, recipe } = plan;
  const { roles } = recipe.source.dataset.description;
  const stored =
    frame.bonds && (await recipe.source.load({ ...frame.bonds, key: `bonds:${frame.bonds.key}` }));
  let pairs = stored ? await inTurn(() => bondsWithinCell(stored, positions, frame.cell)) : new Uint32Array();
  // Files of residues list only their unusual bonds. Any other file that lists bonds lists them all.
  const listsAll = stored !== undefined && stored.length > 0 && !findColumn(frame, roles.atomName);
  const elements = listsAll ? undefined : await wholeColumn(plan, roles.element);
  if (elements) {
    const alternateLocations = await wholeColumn(plan, roles.alternateLocation);
    const found = await inTurns(findBonds({ positions, elements, alternateLocations }));
    pairs = pairs.length > 0 ? await inTurn(() => uniteBonds(pairs, found, frame.count)) : found;
  }
  return batchStarts(pairs.length).map((start) => {
    const own = pairs.subarray(start, start + BATCH_INDICES);
    return { ends: (places) => bondEnds(own, places), colours: (balls) => bondColours(own, balls) };
  });
}

async function linkBackbone(plan: FramePlan, positions: Float32Array): Promise<Links[]> {
  const { frame, recipe } = plan;
  const { roles } = recipe.source.dataset.description;
  const [atomNames, elements, chains] = await Promise.all(
    [roles.atomName, roles.element, roles.chain].map((name) => wholeColumn(plan, name)),
  );
  if (!atomNames) return [];
  const rows = await allInOrder(frame.chunks.length, (chunk) => recipe.source.load(frame.rows(chunk)));
  const { spans, tints } = await inTurn(() =>
    findBackbone({ positions, atomNames, elements, chains, rows: numbersOf(joinColumns(rows)) }),
  );
  return batchStarts(spans.length).map((start) => {
    const own = spans.subarray(start, start + BATCH_INDICES);
    return {
      ends: (places) => backboneEnds(own, places),
      // Coloured by element, every trace atom is alike, and the chain would be a grey tangle.
      colours: (balls, { style }) =>
        backboneColours(own, style.colour.by === 'element' ? tints.subarray(start / 2) : undefined, balls),
    };
  });
}

/** The sticks of a whole frame. Those in `earlier` that still hold keep their ends and are only painted again. */
export async function buildSticks(
  plan: FramePlan,
  chunks: readonly ChunkBuffers[],
  earlier: readonly StickSet[],
): Promise<StickSet[]> {
  const { style, recipe, frame, origin } = plan;
  const { calibration } = recipe.source;
  const bondRadius =
    calibration.description.kind === 'molecule'
      ? BOND_RADIUS
      : LINK_SHARE * typicalRadius(style.size, calibration);
  const kinds = [
    ...(style.bonds ? [{ name: 'bonds', link: linkBonds, radius: bondRadius }] : []),
    ...(style.backbone ? [{ name: 'backbone', link: linkBackbone, radius: BACKBONE_RADIUS }] : []),
  ];
  if (kinds.length === 0 || chunks.length === 0) return [];
  const balls = chunks.map(({ batch }) => batch);
  const positions = await inTurn(() => joinPositions(balls));
  const colours = await inTurn(() => joinValues(balls.map((batch) => batch.colours)) as Uint32Array);
  const { roles } = calibration.description;
  const columnKeys = [roles.element, roles.alternateLocation, roles.atomName, roles.chain].map((name) =>
    name !== undefined && findColumn(frame, name)
      ? chunks.map((_, chunk) => frame.column(name, chunk).key)
      : [],
  );
  const data = [origin, frame.bonds?.key, columnKeys, chunks.map((chunk) => chunk.positions.data)].join('|');
  const sets: StickSet[] = [];
  for (const { name, link, radius } of kinds) {
    const key = `${name}|${data}`;
    const known = earlier.find((set) => set.key === key);
    const links = known?.links ?? (await link(plan, positions));
    const batches = await allInOrder(links.length, (at) =>
      inTurn(() => ({
        ends: known?.batches[at].ends ?? links[at].ends(positions),
        colours: links[at].colours(colours, plan),
        radius,
      })),
    );
    sets.push({ key, links, batches });
  }
  return sets;
}
