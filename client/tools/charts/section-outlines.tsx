import type { VNode } from 'preact';
import { sliceCorners } from '#shared/charts/section';
import { transformPoint } from '#shared/projection/transform';
import { layerOf } from '../common/balls.ts';
import type { ToolProps } from '../common/per-workspace.ts';
import { pictureOf } from '../common/picture.ts';
import { linePath } from '../measure/lines.ts';
import { chartingOf } from './charting.ts';

/** A box in the picture around the points of each section. */
export function SectionOutlines({ workspace }: ToolProps): VNode {
  const { open, heights } = chartingOf(workspace);
  const paths = open.value.flatMap(({ layer, chart }) => {
    const span = chart.kind === 'section' && heights.value[`${[chart.from, chart.to]}`];
    if (!span) return [];
    const { balls, view } = pictureOf(workspace);
    void balls.value;
    const { transform } = layerOf(workspace, layer.id) ?? layer;
    const corners = sliceCorners(chart, layer.dataset.description);
    const [floor, roof] = span.map((z) => corners.map((corner) => transformPoint(transform, [...corner, z])));
    const lines = [
      [...floor, floor[0]],
      [...roof, roof[0]],
      ...floor.map((corner, at) => [corner, roof[at]]),
    ];
    return lines.map((line) => linePath(view.value, line));
  });
  return (
    <svg class="drawing" aria-hidden="true">
      <path class="section-casing" d={paths.join('')} />
      <path class="section-outline" d={paths.join('')} />
    </svg>
  );
}
