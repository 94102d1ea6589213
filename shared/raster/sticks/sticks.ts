import type { Steps } from '../../async/steps.ts';
import { layerMatrix, pixelsPerUnit, type View } from '../../projection/view.ts';
import { closenessAt, FLAT, firstAbove, Patch } from '../depth/depth-buffer.ts';
import { coverBox, EyeBox, SAFETY } from '../depth/visibility.ts';
import type { DrawScene } from '../drawable.ts';
import type { Drawing, StickRun } from '../drawing.ts';
import { isWithin, RUN_BITS, RUN_LENGTH, splitIntoRuns } from '../runs.ts';
import { Capsule } from './capsule.ts';
import { StickRepeats } from './stick-repeats.ts';

/** A part of a stick is halved until its rectangle is this small, in pixels, or it is as short as it is thick. */
const SMALL_AREA = 100;

/** A thinner stick, in pixels, costs little however often it is repeated. */
const THICK = 8;

const STICKS_PER_STEP = 2048;

const capsule = new Capsule();
const box = new EyeBox();
const patch = new Patch();

export function listStickRuns(scene: DrawScene, view: View): StickRun[] {
  return scene.layers.flatMap((layer) => {
    const matrix = layerMatrix(view, layer.transform, layer.origin);
    return (layer.opacity > 0 ? layer.sticks : []).flatMap((batch) =>
      splitIntoRuns(batch.colours.length / 2).map((part) => ({ layer, batch, matrix, ...part })),
    );
  });
}

export function* drawSticks(drawing: Drawing): Steps {
  if (drawing.stickRuns.length === 0) return;
  const repeats = new StickRepeats();
  for (const [runNumber, run] of drawing.stickRuns.entries()) {
    for (let place = 0; place < run.count; place++) {
      drawStick(drawing, run, ((drawing.runs.length + runNumber) << RUN_BITS) + place, repeats);
      if (place % STICKS_PER_STEP === STICKS_PER_STEP - 1) yield;
    }
  }
}

function drawStick(drawing: Drawing, run: StickRun, number: number, repeats: StickRepeats): void {
  const { view, sizes } = drawing;
  const { ends, colours } = run.batch;
  const { cut } = run.layer;
  const index = run.start + (number & (RUN_LENGTH - 1));
  if (colours[2 * index] >>> 24 === 0 || colours[2 * index + 1] >>> 24 === 0) return;
  if (cut && !(isWithin(cut, ends, 6 * index) && isWithin(cut, ends, 6 * index + 3))) return;
  capsule.place(run.batch, index, run.matrix);
  const front = Math.max(view.nearest, capsule.z + Math.min(0, capsule.alongZ));
  const width = 2 * capsule.radius * pixelsPerUnit(view, front);
  if (width < sizes.lineWidth) drawLine(drawing, 2 * number + FLAT);
  else if (width < THICK || !repeats.add(capsule)) drawPart(drawing, 2 * number, 0, 1);
}

/** Halving keeps a long diagonal from costing its whole rectangle, and drops the parts that are hidden. */
function drawPart(drawing: Drawing, id: number, from: number, to: number): void {
  const { view, buffer } = drawing;
  const middle = (from + to) / 2;
  const half = (to - from) / 2;
  const radius = capsule.radius * SAFETY;
  box.x = capsule.x + capsule.alongX * middle;
  box.y = capsule.y + capsule.alongY * middle;
  box.z = capsule.z + capsule.alongZ * middle;
  box.halfX = Math.abs(capsule.alongX) * half + radius;
  box.halfY = Math.abs(capsule.alongY) * half + radius;
  box.halfZ = Math.abs(capsule.alongZ) * half + radius;
  coverBox(box, drawing, patch);
  if (!buffer.mayShow(patch)) return;
  const { left, top, right, bottom } = patch;
  if (patch.area > SMALL_AREA && half * half * capsule.squaredLength > 8 * radius * radius) {
    drawPart(drawing, id, from, middle);
    drawPart(drawing, id, middle, to);
    return;
  }
  const front = Math.fround(patch.closeness);
  for (let row = top; row < bottom; row++) {
    for (let column = left; column < right; column++) {
      const pixel = buffer.origin + row * buffer.width + column;
      if (buffer.closeness[pixel] > front) continue;
      const z = capsule.hit(view, column, row);
      if (z > view.nearest) buffer.offer(pixel, closenessAt(view, z), id);
    }
  }
}

/** One end of a line: its pixel, with middles at whole numbers, and its closeness. */
function lineEnd(view: View, share: number): [x: number, y: number, closeness: number] {
  const z = capsule.z + capsule.alongZ * share;
  const scale = pixelsPerUnit(view, z);
  return [
    view.centreX - 0.5 + (capsule.x + capsule.alongX * share) * scale,
    view.centreY - 0.5 + (capsule.y + capsule.alongY * share) * scale,
    closenessAt(view, z),
  ];
}

function drawLine({ view, sizes, buffer }: Drawing, id: number): void {
  const startShows = capsule.z > view.nearest;
  const endShows = capsule.z + capsule.alongZ > view.nearest;
  if (!startShows && !endShows) return;
  const atCut = (view.nearest - capsule.z) / capsule.alongZ;
  const start = lineEnd(view, startShows ? 0 : atCut);
  const end = lineEnd(view, endShows ? 1 : atCut);
  const steep = Math.abs(end[1] - start[1]) > Math.abs(end[0] - start[0]);
  // The line steps along its major axis, and fills a few pixels of the minor one at each step.
  const major = steep ? 1 : 0;
  const minor = 1 - major;
  const least = [buffer.left, buffer.top];
  const most = [buffer.right, buffer.bottom];
  const slope = (end[minor] - start[minor]) / (end[major] - start[major]);
  const rise = (end[2] - start[2]) / (end[major] - start[major]);
  const reach = sizes.lineWidth === 1 ? 0.5 : (sizes.lineWidth / 2) * Math.sqrt(1 + slope * slope);
  const last = firstAbove(Math.max(start[major], end[major]), least[major], most[major]);
  for (
    let step = firstAbove(Math.min(start[major], end[major]), least[major], most[major]);
    step < last;
    step++
  ) {
    const middle = start[minor] + slope * (step - start[major]);
    const closeness = start[2] + rise * (step - start[major]);
    const beyond = firstAbove(middle + reach, least[minor], most[minor]);
    for (let across = firstAbove(middle - reach, least[minor], most[minor]); across < beyond; across++) {
      buffer.offer(
        buffer.origin + (steep ? step * buffer.width + across : across * buffer.width + step),
        closeness,
        id,
      );
    }
  }
}
