import type { Steps } from '../async/steps.ts';
import { composeView } from '../projection/view.ts';
import { OpaquePass } from '../raster/balls/opaque-pass.ts';
import { DepthBuffer } from '../raster/depth/depth-buffer.ts';
import { drawSheet } from '../raster/meshes/mesh-pass.ts';
import { translucentLayers } from '../raster/meshes/meshes.ts';
import { sizesFor } from '../raster/sizing.ts';
import { drawSolids } from '../raster/solids.ts';
import { Figure } from './figure/figure.ts';
import { Paints } from './figure/paints.ts';
import { shadeWhite } from './figure/sightings.ts';
import { element, hexColour } from './markup.ts';
import { type Shot, svgDocument } from './shot.ts';

/** Up to this area of its viewport, a figure is judged at four samples a unit. */
const FINE_AREA = 2 ** 21;

/**
 * A figure to edit: a shape for each ball, stick and triangle that shows, under the annotations. The rasteriser
 * says what shows, so the figure agrees with a PNG, and its size is bounded by its area and not by the data.
 */
export function* drawSvg(shot: Shot): Steps<string> {
  const { drawable, camera, viewport } = shot;
  const { background } = drawable.look;
  const ratio = viewport.width * viewport.height <= FINE_AREA ? 2 : 1;
  const view = composeView(camera, viewport, drawable.up, ratio);
  const buffer = new DepthBuffer();
  buffer.clear({ left: 0, top: 0, width: view.width, height: view.height });
  const drawing = yield* drawSolids(
    drawable,
    { view, sizes: sizesFor(view, ratio), buffer },
    new OpaquePass(),
  );

  const paints = new Paints(drawable, view, shot.paper);
  const figure = new Figure(paints);
  const parts = [yield* figure.solids(drawing, yield* shadeWhite(drawable, drawing, ratio))];
  for (const layer of translucentLayers(drawing.meshRuns)) {
    const sheet = yield* figure.solids({ ...drawing, buffer: yield* drawSheet(drawing, layer) });
    parts.push(element('g', { opacity: layer.opacity }, sheet));
  }
  parts.push(yield* figure.sortedBalls(drawing));

  const group = { id: 'balls', transform: `scale(${1 / ratio})`, 'stroke-linejoin': 'round' };
  return svgDocument(shot, 0, shot.height, [
    paints.definitions,
    background ? element('rect', { width: '100%', height: '100%', fill: hexColour(...background) }) : '',
    element('g', group, `\n${parts.join('\n')}\n`),
    shot.annotations,
  ]);
}
