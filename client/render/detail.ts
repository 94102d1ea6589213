import type { DrawLayer, DrawScene } from '#shared/raster/drawable';
import type { Shot } from './change.ts';

/** One way to draw a shot. */
export interface Detail {
  /** The highest level of batches drawn. */
  level: number;
  pixelRatio: number;
  /** An estimate of its cost, counted in balls. */
  work: number;
}

/** Up to this many balls are always all drawn, with at least one pixel for each CSS pixel. */
const SMALL_SCENE = 50_000;

const BALLS_PER_STICK = 3;
/** A ball that is painted in order is sorted first, and hides no other. */
const EXTRA_FOR_SORTED = 3;
const MOST_TUBE_STICKS = 300_000;
const LOWEST_RATIO = 0.5;
const RATIO_STEP = Math.SQRT1_2;

export function countBalls(layers: readonly DrawLayer[]): number {
  return layers.flatMap((layer) => layer.balls).reduce((sum, batch) => sum + batch.colours.length, 0);
}

/** The balls that some layers were drawn from. A mesh is made from its whole frame. */
export function countDrawn(layers: readonly DrawLayer[]): number {
  return layers.reduce((sum, { meshes, total }) => sum + (meshes?.length ? total : 0), countBalls(layers));
}

function countSticks(layers: readonly DrawLayer[]): number {
  return layers.flatMap((layer) => layer.sticks).reduce((sum, batch) => sum + batch.colours.length / 2, 0);
}

function countTriangles(layers: readonly DrawLayer[]): number {
  return layers
    .flatMap((layer) => layer.meshes ?? [])
    .reduce((sum, { triangles }) => sum + triangles.length / 3, 0);
}

/** Whether its balls lie within its sticks, as on a trace, so that they alone would show nothing of it. */
function isTube({ balls: [batch], sticks: [sticks], radiusScale }: DrawLayer): boolean {
  return typeof batch?.radii === 'number' && batch.radii * radiusScale <= sticks?.radius;
}

/** The scene's batches up to a level. Sticks have no levels, so a thinned layer loses its long lists of them. */
export function thinScene(scene: DrawScene, level: number): DrawScene {
  const layers = scene.layers.map((layer) => {
    const balls = layer.balls.filter((batch) => batch.level <= level);
    if (balls.length === layer.balls.length) return layer;
    const ballsLeft = countBalls([{ ...layer, balls }]);
    const keepsSticks = countSticks([layer]) <= (isTube(layer) ? MOST_TUBE_STICKS : ballsLeft);
    return { ...layer, balls, sticks: layer.sticks.filter((batch) => keepsSticks || batch.radius === 0) };
  });
  return { ...scene, layers };
}

/** From the whole picture down to the cheapest. Each step gives up balls or pixels, whichever cost more. */
export function detailSteps(
  { scene, viewport, pixelRatio: fullRatio }: Shot,
  pixelsPerBall: number,
): Detail[] {
  const isSmall = countBalls(scene.layers) <= SMALL_SCENE;
  const levels = [...new Set(scene.layers.flatMap((layer) => layer.balls.map((batch) => batch.level)))];
  // Fewer balls than a small scene has would save little time, and leave the thin parts of a cloud empty.
  const lowerLevels = levels
    .sort((a, b) => a - b)
    .slice(0, -1)
    .filter((level) => countBalls(thinScene(scene, level + 1).layers) > SMALL_SCENE);
  const lowestRatio = Math.min(fullRatio, isSmall ? 1 : LOWEST_RATIO);

  const steps: Detail[] = [];
  let level = Number.POSITIVE_INFINITY;
  let pixelRatio = fullRatio;
  for (;;) {
    const { layers } = thinScene(scene, level);
    const sorted = countBalls(layers.filter((layer) => layer.sorted || layer.opacity < 1));
    const ballWork =
      countBalls(layers) +
      sorted * EXTRA_FOR_SORTED +
      countSticks(layers) * BALLS_PER_STICK +
      countTriangles(layers);
    const pixelWork = (viewport.width * viewport.height * pixelRatio ** 2) / pixelsPerBall;
    steps.push({ level, pixelRatio, work: ballWork + pixelWork });

    const lowerLevel = ballWork > pixelWork ? lowerLevels.pop() : undefined;
    if (lowerLevel !== undefined) level = lowerLevel;
    else if (pixelRatio > lowestRatio * 1.01) pixelRatio = Math.max(lowestRatio, pixelRatio * RATIO_STEP);
    else return steps;
  }
}
