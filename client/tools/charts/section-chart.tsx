import { extent, range } from 'd3-array';
import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { populationOf } from '#shared/charts/questions';
import { exportSection, type Profile, sliceQuery } from '#shared/charts/section';
import type { Description } from '#shared/data/description';
import { axisScale } from '#shared/data/lengths';
import { formatMeasurement } from '#shared/room/geometry';
import type { SceneLayer } from '#shared/scene/scene';
import type { Slice } from '#shared/style/charts';
import type { Colour } from '#shared/style/style';
import { Choice, Field, NumberInput } from '../../widgets/fields.tsx';
import { act } from '../actions.ts';
import { describeBall } from '../common/balls.ts';
import { reporting } from '../common/tasks.ts';
import { countBalls } from '../common/words.ts';
import { inspectorOf } from '../inspect/inspector.ts';
import { measuringOf } from '../measure/measuring.ts';
import { askedInPage, populationOn, useAnswered } from './answers.ts';
import { brushingOf } from './brush.ts';
import { type Drawing, padded } from './canvas.ts';
import { ChartCard, type ChartProps } from './chart-card.tsx';
import { chartingOf } from './charting.ts';
import { Plot, type Stops } from './plot.tsx';

const EXAGGERATIONS = [1, 2, 5, 10, 20];

const withUnit = (title: string, unit?: string): string => (unit ? `${title} (${unit})` : title);

/** With the range that the picture uses. */
function colourOn({ style: { colour }, legends }: SceneLayer): Colour {
  if (colour.by !== 'value') return colour;
  const legend = legends
    .filter((legend) => legend.kind === 'ramp')
    .find(({ column }) => column === colour.column);
  return { ...colour, range: legend && [...legend.range] };
}

function drawingOf(
  { length, distances, heights, colours }: Profile,
  description: Description,
  exaggeration?: number,
): Drawing {
  const [low = 0, high = 1] = extent(heights);
  const { unit, axisUnits } = description;
  return {
    mark: 'dots',
    xs: distances,
    ys: heights,
    colours,
    x: { range: [-length / 100, length * 1.01], title: withUnit('Distance', unit) },
    y: { range: padded([low, high]), title: withUnit('Height', axisUnits?.[2] ?? unit) },
    aspect: exaggeration && exaggeration * axisScale(description)[2],
  };
}

export function SectionChart({ workspace, open }: ChartProps<'section'>): VNode {
  const { layer, chart } = open;
  const { kind, exaggeration, ...slice } = chart;
  const { description } = layer.dataset;
  const { unit = '', axisUnits } = description;
  const { selections, ...shown } = populationOn(workspace, layer);
  const population = { ...shown, selections: selections?.filter(({ effect }) => effect !== 'highlight') };
  const { answer, ...state } = useAnswered(workspace, layer, 'section', {
    ...population,
    ...slice,
    colour: colourOn(layer),
  });
  const drawing = useMemo(
    () => answer && drawingOf(answer, description, exaggeration),
    [answer, exaggeration],
  );
  // Sorted only once a point is asked for, which spares the first drawing.
  const pointAt = useMemo(() => {
    const distances = answer?.distances ?? [];
    let order: number[] | undefined;
    return (stop: number): number => {
      order ??= range(distances.length).sort((a, b) => distances[a] - distances[b]);
      return order[stop];
    };
  }, [answer]);
  const { heights, replace } = chartingOf(workspace);
  useEffect(() => {
    if (drawing?.xs.length)
      heights.value = { ...heights.peek(), [`${[slice.from, slice.to]}`]: drawing.y.range };
  }, [drawing]);

  async function csv(): Promise<BlobPart[]> {
    const pieces: BlobPart[] = [];
    for await (const bytes of exportSection(
      await populationOf(population, askedInPage(workspace, layer)),
      slice,
    ))
      pieces.push(bytes);
    return pieces;
  }

  function stretchOf(length: number, start: number, end: number): Slice {
    const at = (distance: number) =>
      slice.from.map((value, axis) => value + ((slice.to[axis] - value) * distance) / length) as [
        number,
        number,
      ];
    return { from: at(start), to: at(end), width: slice.width };
  }

  function plot({ count, length, distances, heights, ids }: Profile): VNode {
    const spotOf = (point: number) => ({
      x: [distances[point], distances[point]] as const,
      y: heights[point],
    });
    async function pickPoint(point: number, adds: boolean): Promise<void> {
      const details = await describeBall(workspace, { layer: layer.id, id: ids[point] });
      if (details)
        act(
          workspace,
          workspace.tool.value === 'point' ? null : workspace.tool.value,
          { place: details.world, details },
          adds,
        );
    }
    const stops: Stops = {
      count: ids.length,
      spotOf: (stop) => spotOf(pointAt(stop)),
      describe: (stop) =>
        `Distance ${formatMeasurement(distances[pointAt(stop)], unit)}, height ${formatMeasurement(heights[pointAt(stop)], axisUnits?.[2] ?? unit)}`,
      pick({ from, to, isDone, adds }) {
        if (!isDone) return;
        const [start, end] = [distances[pointAt(from)], distances[pointAt(to)]];
        if (start === end)
          return void reporting(workspace, 'That point could not be read', pickPoint(pointAt(to), adds));
        const query = sliceQuery(stretchOf(length, start, end), description);
        brushingOf(workspace).stroke({ layer, query, column: description.axes[2], isDone });
      },
    };
    const picked = measuringOf(workspace).picks.value.at(-1) ?? inspectorOf(workspace).pinned.value;
    const marked = picked?.layer === layer.id ? ids.indexOf(picked.id) : -1;
    const caption = [
      `${countBalls(workspace, count, [layer.id])}${ids.length < count ? `, ${ids.length.toLocaleString('en')} drawn` : ''}`,
      `${formatMeasurement(length, unit)} by ${slice.width} ${unit}`.trim(),
    ].join(' · ');
    const stretch = (aspect: number): number =>
      exaggeration ?? Number((aspect / (axisScale(description)[2] || 1)).toPrecision(2));
    return (
      <Plot
        label="Profile"
        drawing={drawing as Drawing}
        stops={stops}
        marked={marked < 0 ? undefined : spotOf(marked)}
        caption={(aspect) => `${caption} · heights ×${stretch(aspect)}`}
      />
    );
  }

  const factors = [...new Set([...EXAGGERATIONS, exaggeration ?? 1])].map(
    (factor) => [String(factor), `×${factor}`] as const,
  );
  return (
    <ChartCard
      {...{ workspace, open, ...state }}
      title="Section"
      csv={answer && csv}
      options={
        <Field label={withUnit('Width', unit)}>
          <NumberInput
            label="Width of the section"
            value={slice.width}
            positive
            onChange={(width) => replace(open, { ...chart, width })}
          />
        </Field>
      }
      actions={
        <Choice
          label="Vertical exaggeration"
          value={String(exaggeration ?? '')}
          options={[['', 'Fit'], ...factors]}
          onChange={(factor) =>
            replace(open, { kind, ...slice, ...(factor && { exaggeration: Number(factor) }) })
          }
        />
      }
    >
      {answer && plot(answer)}
    </ChartCard>
  );
}
