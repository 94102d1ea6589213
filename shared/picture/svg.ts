import type { Steps } from '../async/steps.ts';
import { mix, scale } from '../projection/vector.ts';
import { composeView } from '../projection/view.ts';
import { depthCueSpan, LIGHT, lightAt } from '../raster/lighting.ts';
import { sizesFor } from '../raster/sizing.ts';
import { element, hexColour, round } from './markup.ts';
import { type Shape, sortedShapes } from './shapes.ts';
import { type Shot, svgDocument } from './shot.ts';

/** Below this radius in pixels, shading would not show. */
const SHADED_RADIUS = 2;

/** Lies over any ball's colour: a glint towards the light, and shade towards the far rim. */
const SHADING = element(
  'radialGradient',
  { id: 'shade', fx: 0.5 + LIGHT[0] * 0.35, fy: 0.5 + LIGHT[1] * 0.35 },
  element('stop', { offset: 0, 'stop-color': '#fff', 'stop-opacity': 0.45 }),
  element('stop', { offset: 0.35, 'stop-color': '#fff', 'stop-opacity': 0 }),
  element('stop', { offset: 0.35, 'stop-color': '#000', 'stop-opacity': 0 }),
  element('stop', { offset: 0.8, 'stop-color': '#000', 'stop-opacity': 0.18 }),
  element('stop', { offset: 1, 'stop-color': '#000', 'stop-opacity': 0.45 }),
);

function shapeMarkup({ x, y, radius, opacity, to }: Shape, colour: string): string {
  if (to) {
    return element('line', { x1: x, y1: y, x2: to.x, y2: to.y, stroke: colour, 'stroke-width': 2 * radius });
  }
  const disc = `<circle cx="${round(x)}" cy="${round(y)}" r="${round(radius)}"${opacity < 1 ? ` opacity="${opacity}"` : ''}`;
  return `${disc} fill="${colour}"/>${radius < SHADED_RADIUS ? '' : `${disc} fill="url(#shade)"/>`}`;
}

/** A figure to edit: a circle for each ball that shows, far to near, under the annotations. */
export function* drawSvg(shot: Shot): Steps<string> {
  yield;
  const { drawable, camera, viewport } = shot;
  const view = composeView(camera, viewport, drawable.up);
  const { background, depthCue } = drawable.look;
  const cue = depthCueSpan(view, drawable.bounds);
  const flatLight = lightAt(0, 0).diffuse;
  const shapes = sortedShapes(drawable, view, sizesFor(view, 1)).map((shape) => {
    const { colour, z, radius, to } = shape;
    const light = to || radius < SHADED_RADIUS ? flatLight : 1;
    const lit = scale([colour & 255, (colour >> 8) & 255, (colour >> 16) & 255], light);
    const fade = depthCue * Math.max(0, Math.min(1, (z - cue.start) / (cue.end - cue.start)));
    return shapeMarkup(shape, hexColour(...mix(lit, background ?? lit, fade)));
  });
  return svgDocument(shot, 0, shot.height, [
    SHADING,
    background ? element('rect', { width: '100%', height: '100%', fill: hexColour(...background) }) : '',
    element('g', { id: 'balls', 'stroke-linecap': 'round' }, `\n${shapes.join('\n')}\n`),
    shot.annotations,
  ]);
}
