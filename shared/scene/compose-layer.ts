import { cellCorners } from '../chemistry/cell.ts';
import { listFields } from '../data/fields.ts';
import type { FrameView } from '../loading/frame-view.ts';
import { interpolateView } from '../loading/interpolate-frames.ts';
import type { LayerState } from '../loading/layer-state.ts';
import { createMemo } from '../loading/memo.ts';
import { fullStyle } from '../loading/plan.ts';
import { growBox, transformBox } from '../projection/box.ts';
import type { Box, ObjectTransform, Vector } from '../projection/camera.ts';
import { transformPoint } from '../projection/transform.ts';
import { mapAxes } from '../projection/vector.ts';
import type { FoundBall } from '../query/describe.ts';
import type { BallBatch, DrawLayer, StickBatch } from '../raster/drawable.ts';
import { rotationAt } from '../room/clock.ts';
import type { Layer } from '../room/records.ts';
import { looksFor } from '../shapes/looks.ts';
import { resolveParts } from '../shapes/parts.ts';
import { packColour } from '../style/colour.ts';
import type { FullStyle } from '../style/defaults.ts';
import { createLegend } from '../style/legend.ts';
import { typicalRadius } from '../style/sizes.ts';
import { type Axes, createAxes } from './axes.ts';
import { guideLines } from './guides.ts';
import type { Label, SceneLayer } from './scene.ts';
import type { Theme } from './theme.ts';

/** A trail's radius as a share of a ball's. */
const TRAIL_SHARE = 0.3;

/** A layer as it is at one moment. */
export interface ComposedLayer {
  view: FrameView;
  about: SceneLayer;
  /** The layer's balls and sticks, whether it is hidden or not. */
  drawn: DrawLayer;
  /** The cell and the axes, apart from the balls since no cut or opacity applies to them. */
  guides?: DrawLayer;
  labels: Label[];
  /** Of an ordinary ball, as drawn. */
  radius: number;
  /** In the world, less stray outliers. */
  bounds: Box;
  /** In the file's coordinates: what a fitted picture holds besides the balls. */
  landmarks: Vector[];
}

export interface Moment {
  now: number;
  /** The room's frame, with the way to the next as its fraction. */
  position: number;
  theme: Theme;
}

/** Where a ball is drawn, which between two frames is not where the file has it. */
export function worldPlace({ view, drawn }: ComposedLayer, { index, position }: FoundBall): Vector {
  const chunk = drawn.balls.findIndex(
    ({ first, colours }) => index >= first && index < first + colours.length,
  );
  if (chunk < 0) return transformPoint(drawn.transform, position);
  const [now, still] = [drawn.balls[chunk].positions, view.chunks[chunk].batch.positions];
  const at = 3 * (index - drawn.balls[chunk].first);
  return transformPoint(
    drawn.transform,
    mapAxes((axis) => position[axis] + (now[at + axis] - still[at + axis])),
  );
}

/** A ball on a face of the cut is inside it, also after both have been rounded to float32. */
function cutOffsets({ min, max }: Box, origin: Vector): Box {
  return {
    min: mapAxes((axis) => Math.fround(Math.min(min[axis], max[axis]) - origin[axis])),
    max: mapAxes((axis) => Math.fround(Math.max(min[axis], max[axis]) - origin[axis])),
  };
}

/**
 * Every part of the result stays the same object until something that it depends on changes. A table with a
 * `host` takes that layer's pivot, stretch and axes, so that equal coordinates show in the same place.
 */
export function createLayerComposer(
  id: string,
  state: LayerState,
): (record: Layer, view: FrameView, moment: Moment, host?: ComposedLayer) => ComposedLayer {
  const memos = {
    styles: createMemo<{ wanted: FullStyle; baked: FullStyle }>(),
    facts: createMemo<Pick<SceneLayer, 'legends' | 'fields' | 'parts' | 'looks' | 'queryErrors'>>(),
    transform: createMemo<ObjectTransform>(),
    arrays: createMemo<{ balls: BallBatch[]; sticks: StickBatch[] }>(),
    trails: createMemo<StickBatch | undefined>(),
    axes: createMemo<Axes | undefined>(),
    lines: createMemo<StickBatch[]>(),
    about: createMemo<SceneLayer>(),
    labels: createMemo<Label[]>(),
    whole: createMemo<ComposedLayer>(),
  };

  return (record, view, { now, position, theme }, host) => {
    const { plan } = view;
    const { frame, frameIndex, origin, recipe } = plan;
    const { calibration, dataset, extent } = recipe.source;
    const hosted = host?.about.style.hidden === false;
    const { wanted, baked } = memos.styles([plan, state.style, hosted], () => {
      const style = hosted ? { ...state.style, axes: state.style.axes ?? false } : state.style;
      return {
        wanted: fullStyle(style, recipe.source, frame),
        // The default scale follows the bonds and the size, so it waits for the arrays that are made from them.
        baked: fullStyle({ ...style, ...recipe.style }, recipe.source, frame),
      };
    });
    const facts = memos.facts([plan, wanted, record.name], () => ({
      legends: [
        createLegend({ ...baked, filters: wanted.filters }, plan.colourRange, calibration, frame),
      ].flatMap((legend) =>
        legend && !wanted.hidden ? { ...legend, key: id, layer: id, layerName: record.name } : [],
      ),
      parts: resolveParts(state.style, wanted, calibration, frame),
      looks: looksFor(state.style, calibration, frame),
      queryErrors: new Map(),
      fields: listFields(frame, dataset.description),
    }));
    const rotation = rotationAt(record, now);
    const usual = host?.about.transform ?? calibration;
    const [pivot, stretch] = [record.pivot ?? usual.pivot, record.stretch ?? usual.stretch];
    const { translation } = record;
    const transform = memos.transform([...pivot, ...stretch, ...rotation, ...translation], () => ({
      pivot,
      stretch,
      rotation,
      translation,
    }));

    const between = position - frameIndex;
    const interpolation = between > 0 && between < 1 ? state.motion.interpolationFrom(view) : undefined;
    const arrays = memos.arrays([view, interpolation, interpolation && between], () =>
      interpolation
        ? interpolateView(view, interpolation, between)
        : {
            balls: view.chunks.map(({ batch }) => batch),
            sticks: view.sticks.flatMap(({ batches }) => batches),
          },
    );
    const radius = typicalRadius(baked.size, calibration) * baked.scale;
    const { trails } = state.motion;
    const trail = memos.trails([trails, trails?.version, trails && plan, baked.trails, radius, theme], () =>
      trails?.draw(plan, baked.trails, radius * TRAIL_SHARE, packColour(...theme.background)),
    );
    const cell = baked.cell ? frame.cell : undefined;
    const axes = memos.axes([baked.axes, calibration, ...extent.min, ...extent.max, ...stretch], () =>
      baked.axes && frame.count > 0 ? createAxes(extent, dataset.description.axes, stretch) : undefined,
    );
    const lines = memos.lines([JSON.stringify(cell), axes, ...origin, theme], () =>
      guideLines(cell, axes, origin, theme),
    );

    return memos.whole([view, wanted, transform, arrays, trail, lines], () => {
      const placed = { origin, transform };
      const heads = interpolation && trails?.drawHeads(plan, between, radius * TRAIL_SHARE);
      return {
        view,
        about: memos.about([facts, transform], () => ({
          id,
          dataset,
          frame,
          frameIndex,
          transform,
          style: wanted,
          ...facts,
        })),
        drawn: {
          id,
          ...placed,
          balls: arrays.balls,
          total: frame.count,
          sticks: [...arrays.sticks, ...[trail, heads].flatMap((batch) => (batch?.ends.length ? batch : []))],
          radiusScale: baked.scale,
          opacity: baked.opacity,
          sorted: baked.sorted,
          cut: baked.cut ? cutOffsets(baked.cut, origin) : undefined,
        },
        guides:
          lines.length > 0
            ? {
                id: `${id}/guides`,
                ...placed,
                balls: [],
                total: 0,
                sticks: lines,
                radiusScale: 1,
                opacity: 1,
                sorted: false,
              }
            : undefined,
        labels: memos.labels(
          [axes, axes && transform],
          () =>
            axes?.labels.map((label) => ({ ...label, place: transformPoint(transform, label.place) })) ?? [],
        ),
        radius,
        bounds: growBox(transformBox(transform, frame.core), radius),
        landmarks: [
          ...(cell ? cellCorners(cell) : []),
          ...(axes?.grid.flat() ?? []),
          ...(axes?.labels.map(({ place }) => place) ?? []),
        ],
      };
    });
  };
}
