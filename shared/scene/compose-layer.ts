import { computed, type ReadonlySignal } from '@preact/signals-core';
import { cellCorners } from '../chemistry/cell.ts';
import { listFields } from '../data/fields.ts';
import { type FrameView, stillArrays } from '../loading/frame-view.ts';
import type { LayerState } from '../loading/layer-state.ts';
import { steady } from '../loading/steady.ts';
import { growBox, transformBox } from '../projection/box.ts';
import type { Box, ObjectTransform, Vector } from '../projection/camera.ts';
import { transformPoint } from '../projection/transform.ts';
import type { DrawLayer } from '../raster/drawable.ts';
import { rotationAt } from '../room/clock.ts';
import type { Layer } from '../room/records.ts';
import { resolveAppearance } from '../shapes/parts.ts';
import { packColour } from '../style/colour.ts';
import { typicalRadius } from '../style/sizes.ts';
import { createAxes } from './axes.ts';
import { coreOf, drawCopies, seamArrays } from './compose-copies.ts';
import { cutOffsets, drawParts, listLegends, placeLabels } from './compose-parts.ts';
import { guideLines } from './guides.ts';
import type { Label, SceneLayer } from './scene.ts';
import type { Theme } from './theme.ts';

/** A trail's radius as a share of a ball's. */
const TRAIL_SHARE = 0.3;

/** A layer as it is at one moment. */
export interface ComposedLayer {
  view: FrameView;
  about: SceneLayer;
  /** One for each of the plan's drawings, whether the layer is hidden or not. Each has every loaded chunk. */
  drawn: DrawLayer[];
  /** Those in each place where they show, and the bonds between repeats of the cell. */
  copies: DrawLayer[];
  /** What has no balls: the trails, and the cell and axes, to which no cut or opacity applies. */
  guides: DrawLayer[];
  labels: Label[];
  /** Of an ordinary ball, as drawn. */
  radius: number;
  /** In the world, less stray outliers. */
  bounds: Box;
  /** In the file's coordinates: what a fitted picture holds besides the balls. */
  landmarks: Vector[];
  spins: boolean;
}

export interface LayerInputs {
  record: ReadonlySignal<Layer>;
  view: ReadonlySignal<FrameView>;
  /** A table takes this layer's pivot, stretch and axes, so that equal coordinates show in the same place. */
  host: ReadonlySignal<SceneLayer | undefined>;
  now: ReadonlySignal<number>;
  /** The room's frame, with the way to the next as its fraction. */
  position: ReadonlySignal<number>;
  theme: ReadonlySignal<Theme>;
}

/** Every field of the result stays the same object until something that it is made from changes. */
export function composeLayer(
  id: string,
  state: LayerState,
  { record, view, host, now, position, theme }: LayerInputs,
): ReadonlySignal<ComposedLayer> {
  const plan = computed(() => view.value.plan);
  const frame = computed(() => plan.value.frame);
  const source = computed(() => plan.value.recipe.source);
  const calibration = computed(() => source.value.calibration);
  const origin = steady(() => plan.value.origin);
  const hosted = computed(() => host.value?.style.hidden === false);
  const style = computed(() => {
    const own = state.style.value;
    return hosted.value ? { ...own, axes: own.axes ?? false } : own;
  });
  const wanted = steady(() => resolveAppearance(style.value, calibration.value, frame.value));
  // The default scale follows the bonds and the size, so it waits for the arrays that are made from them.
  const baked = steady(() =>
    resolveAppearance({ ...style.value, ...plan.value.recipe.style }, calibration.value, frame.value),
  );
  const radius = computed(() => {
    const { size, scale } = plan.value.drawings[0].lead;
    return typicalRadius(size, calibration.value) * scale * baked.value.style.scale;
  });

  const transform = steady((): ObjectTransform => {
    const { pivot, stretch, translation } = record.value;
    const usual = host.value?.transform ?? calibration.value;
    const rotation = rotationAt(record.value, now.value);
    return { pivot: pivot ?? usual.pivot, stretch: stretch ?? usual.stretch, rotation, translation };
  });
  const cut = steady(() => {
    const box = baked.value.style.cut;
    return box ? cutOffsets(box, origin.value) : undefined;
  });

  /** The way to the next frame, or 0 while the balls are where the file has them. */
  const between = computed(() => {
    const share = position.value - plan.value.frameIndex;
    return share > 0 && share < 1 && state.motion.interpolationFrom(view.value) ? share : 0;
  });
  const arrays = computed(() => {
    const interpolate = between.value > 0 && state.motion.interpolationFrom(view.value);
    return interpolate ? interpolate(between.value) : stillArrays(view.value);
  });
  const seams = computed(() => seamArrays(plan.value, arrays.value));
  const core = computed(() => coreOf(plan.value));
  const trailLength = computed(() => baked.value.style.trails);
  const trail = computed(() => {
    const background = packColour(...theme.value.background);
    return state.motion.trails.value?.draw(
      plan.value,
      trailLength.value,
      radius.value * TRAIL_SHARE,
      background,
    );
  });

  const cell = steady(() => (baked.value.style.cell ? plan.value.arranged.cell : undefined));
  const axesFrom = steady((): Parameters<typeof createAxes> | undefined =>
    baked.value.style.axes && frame.value.count > 0
      ? [
          state.plot.value?.extent ?? source.value.extent,
          source.value.dataset.description.axes,
          transform.value.stretch,
        ]
      : undefined,
  );
  const axes = computed(() => axesFrom.value && createAxes(...axesFrom.value));
  const lines = computed(() => guideLines(cell.value, axes.value, origin.value, theme.value));

  const layerName = computed(() => record.value.name);
  const legends = steady(() =>
    wanted.value.style.hidden
      ? []
      : listLegends(view.value, baked.value.parts, { layer: id, layerName: layerName.value }),
  );
  const fields = computed(() => listFields(frame.value, source.value.dataset.description));
  const followsCamera = computed(() => view.value.choice.gaps !== undefined);
  const about = computed(
    (): SceneLayer => ({
      id,
      dataset: source.value.dataset,
      frame: frame.value,
      frameIndex: plan.value.frameIndex,
      followsCamera: followsCamera.value,
      transform: transform.value,
      cell: plan.value.arranged.cell,
      core: core.value,
      periodicity: plan.value.periodicity,
      placingProblem: plan.value.arranged.problem ?? plan.value.copies?.problem,
      ...wanted.value,
      fields: fields.value,
      queryErrors: plan.value.membership.errors,
      calibration: calibration.value,
      legends: legends.value,
    }),
  );
  const labels = steady(() =>
    [...(axes.value?.labels ?? []), ...placeLabels(view.value, arrays.value, cut.value)].map((label) => ({
      ...label,
      place: transformPoint(transform.value, label.place),
    })),
  );
  const spins = computed(() => record.value.spin !== null);

  return computed(() => {
    const placed = { origin: origin.value, transform: transform.value };
    const drawn = drawParts(view.value, arrays.value, baked.value.style, {
      id,
      ...placed,
      cut: cut.value,
    });
    const heads =
      between.value > 0 &&
      state.motion.trails.value?.drawHeads(plan.value, between.value, radius.value * TRAIL_SHARE);
    const trails = [trail.value, heads].flatMap((batch) => (batch && batch.ends.length > 0 ? batch : []));
    const plain = { balls: [], total: 0, radiusScale: 1, opacity: 1, sorted: false };
    return {
      view: view.value,
      about: about.value,
      drawn,
      copies: drawCopies(plan.value, drawn, seams.value),
      guides: [
        { ...drawn[0], id: `${id}/trails`, balls: [], meshes: [], total: 0, sticks: trails },
        { id: `${id}/guides`, ...placed, ...plain, sticks: lines.value },
      ].filter(({ sticks }) => sticks.length > 0),
      labels: labels.value,
      radius: radius.value,
      bounds: growBox(transformBox(transform.value, core.value), radius.value),
      landmarks: [
        ...(cell.value ? cellCorners(cell.value) : []),
        ...(axes.value?.grid.flat() ?? []),
        ...(axes.value?.labels.map(({ place }) => place) ?? []),
      ],
      spins: spins.value,
    };
  });
}
