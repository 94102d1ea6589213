import type { BallBatch, DrawLayer } from '../drawable.ts';

const PAIRS = 256;
/** The share of the gaps between neighbours that count. The rest are jumps of the curve, or lie between strays. */
const USUAL_GAPS = 0.75;
/** A radius of this much of the widest usual gap closes a surface. */
const CLOSING_SHARE = 0.62;

function countOf(batches: readonly BallBatch[]): number {
  return batches.reduce((sum, { colours }) => sum + colours.length, 0);
}

/** The distance from a ball to the next in radii, which is infinite if only the first shows. */
function gapAfter({ positions, radii, colours }: BallBatch, ball: number): number {
  if (!(colours[ball + 1] >>> 24)) return Infinity;
  const along = (axis: number): number => positions[3 * ball + 3 + axis] - positions[3 * ball + axis];
  return Math.hypot(along(0), along(1), along(2)) / (typeof radii === 'number' ? radii : radii[ball]);
}

/** The factor on the radius beyond which a sample's balls would only overlap more. */
function closingGrowth({ transform, radiusScale }: DrawLayer, batches: readonly BallBatch[]): number {
  // While the finest level is still arriving, some places lack it.
  const finest = batches.filter(({ level }) => level === batches[batches.length - 1].level);
  const coarser = countOf(batches) - countOf(finest);
  const lack = Math.max(1, Math.sqrt((4 * coarser) / countOf(batches)));
  const gaps: number[] = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    const batch = finest[pair % finest.length];
    const ball = Math.floor((pair / PAIRS) * (batch.colours.length - 1));
    if (batch.colours[ball] >>> 24) gaps.push(gapAfter(batch, ball));
  }
  const gap = Float64Array.from(gaps).sort()[Math.floor(USUAL_GAPS * gaps.length)];
  const stretch = Math.max(...transform.stretch.map(Math.abs));
  return (CLOSING_SHARE * gap * lack * stretch) / radiusScale || Infinity;
}

/**
 * The factor on the radius that lets some batches cover as much of the picture as the whole layer would. Translucent
 * balls add up however much they overlap, and those chosen for a camera have a limit of their own.
 */
export function sampleGrowth(layer: DrawLayer, batches: readonly BallBatch[]): number {
  const drawn = countOf(batches);
  if (!(drawn > 0 && drawn < layer.total)) return 1;
  const most = layer.opacity < 1 || layer.gap !== undefined ? Infinity : closingGrowth(layer, batches);
  return Math.max(1, Math.min(Math.sqrt(layer.total / drawn), most));
}
