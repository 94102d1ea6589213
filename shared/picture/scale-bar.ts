import { isFlat } from '../data/description.ts';
import { formatTick } from '../scene/axes.ts';
import type { SceneLayer } from '../scene/scene.ts';
import { isTrueToScale } from '../style/stretch.ts';

/** In CSS pixels. */
const LONGEST = 110;

export interface ScaleBar {
  width: number;
  text: string;
}

/** A round length at the pivot's depth, where a unit is `zoom` pixels. Stretched axes have no one scale. */
export function scaleBarFor(all: readonly SceneLayer[], zoom: number): ScaleBar | undefined {
  const layers = all.filter(({ style }) => !style.hidden);
  const stretched = layers.some(
    ({ dataset, transform }) => !isTrueToScale(dataset.description, transform.stretch),
  );
  // The ticks of a flat plot give the scale already.
  const hasTicks =
    layers.every(({ dataset }) => isFlat(dataset.description)) && layers.some(({ style }) => style.axes);
  if (layers.length === 0 || stretched || hasTicks) return undefined;
  const [unit, otherUnit] = new Set(layers.map(({ dataset }) => dataset.description.unit ?? ''));
  const decade = 10 ** Math.floor(Math.log10(LONGEST / zoom));
  const span = decade * ([5, 2].find((step) => step * decade * zoom <= LONGEST) ?? 1);
  const inKilometres = unit === 'm' && otherUnit === undefined && decade >= 1000;
  if (inKilometres) return { width: span * zoom, text: `${formatTick(span / 1000, decade / 1000)} km` };
  return {
    width: span * zoom,
    text: `${formatTick(span, decade)} ${otherUnit === undefined ? unit : ''}`.trim(),
  };
}
