import { range as countTo, max, sum } from 'd3-array';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ChunkedFrame } from '#shared/data/dataset';
import type { Range } from '#shared/data/fields';
import type { SceneLayer } from '#shared/scene/scene';
import type { ToolProps } from '../common/per-workspace.ts';
import { MOST_LOCAL_VALUES, useAnswered } from './answers.ts';

interface HistogramProps extends ToolProps {
  layer: SceneLayer;
  column: string;
  /** The values at its two ends. */
  limits: Range;
  log?: boolean;
  /** The colour of the bar at a value. */
  fillAt(value: number): string;
}

const BARS = 48;

/** Nobody asked for this histogram, so of a large layer it takes the first level, which is an even sample. */
function sampleOf(frame: ChunkedFrame): ChunkedFrame {
  if (frame.count <= MOST_LOCAL_VALUES) return frame;
  const chunks = frame.chunks.filter(({ level }) => level === frame.chunks[0].level);
  return { ...frame, chunks, count: sum(chunks, ({ count }) => count) };
}

/** All of a column's values at a glance, above the control for a range of them. */
export function RangeHistogram({
  workspace,
  layer,
  column,
  limits: [low, high],
  log,
  fillAt,
}: HistogramProps): VNode {
  const valueAt = (step: number): number =>
    log ? low * (high / low) ** (step / BARS) : low + ((high - low) * step) / BARS;
  const distinct = [...new Set([...countTo(BARS).map(valueAt), high])];
  const edges = distinct.length > 1 ? distinct : undefined;
  const frame = useMemo(() => sampleOf(layer.frame), [layer.frame]);
  const { answer } = useAnswered(workspace, { ...layer, frame }, 'distribution', {
    column,
    edges,
    frame: layer.frameIndex,
    selections: [],
  });
  const counts = answer?.counts ?? [];
  const tallest = max(counts) || 1;
  return (
    <svg
      class="range-histogram"
      viewBox={`0 0 ${counts.length || 1} 1`}
      preserveAspectRatio="none"
      role="img"
      aria-label={`Histogram of ${column}`}
    >
      {counts.map((count, bar) => {
        // A lone value still shows beside a million.
        const height = count && Math.max(0.04, count / tallest);
        return (
          <rect
            key={bar}
            x={bar}
            y={1 - height}
            width={0.9}
            height={height}
            style={{ fill: fillAt(valueAt(bar + 0.5)) }}
          />
        );
      })}
    </svg>
  );
}
