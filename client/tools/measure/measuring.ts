import { computed, effect, signal } from '@preact/signals';
import { tickStep } from 'd3-array';
import { isFlat } from '#shared/data/description';
import { axisScale } from '#shared/data/lengths';
import { type MeasurementKind, placeOf, readMeasurement } from '#shared/room/geometry';
import { randomId } from '#shared/room/ids';
import type { BallRef } from '#shared/room/records';
import type { SceneLayer } from '#shared/scene/scene';
import { MOST_CORNERS } from '#shared/style/charts';
import { chartingOf } from '../charts/charting.ts';
import { ballKey, shownLayers } from '../common/balls.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { pictureOf } from '../common/picture.ts';
import { newestFirst } from '../common/records.ts';

export type MeasuringKind = MeasurementKind | 'section';

/** The balls that each kind takes. A path and an area go on until they are finished. */
export const BALLS_NEEDED: Record<MeasuringKind, number> = {
  distance: 2,
  angle: 3,
  dihedral: 4,
  path: 2,
  area: 3,
  section: 2,
};

/** A section starts about this many points wide, which makes an unbroken line of the ground. */
const SECTION_SPACINGS = 4;

export function isOpenEnded(kind: MeasuringKind): kind is 'path' | 'area' {
  return kind === 'path' || kind === 'area';
}

/** A table of eastings, northings and heights is a survey too, unless its axes are stretched. */
function isSurvey({ dataset: { description }, transform: { stretch } }: SceneLayer): boolean {
  return (
    description.kind === 'scan' ||
    (description.kind === 'table' && !isFlat(description) && stretch[0] === stretch[1])
  );
}

export const measuringOf = perWorkspace((workspace) => {
  const kind = signal<MeasuringKind>('distance');
  const picks = signal<readonly BallRef[]>([]);
  const layers = computed(() => shownLayers(workspace));
  /** Plans and heights take z to be up. */
  const isUpright = computed(() => pictureOf(workspace).balls.value.drawable.up === 'z');
  const kinds = computed((): MeasuringKind[] => {
    // A dihedral is a thing of bonded chains, which scans and tables lack.
    const hasChains = layers.value.some(({ dataset }) =>
      ['molecule', 'particles'].includes(dataset.description.kind),
    );
    const surveying: MeasuringKind[] = isUpright.value ? ['path', 'area', 'section'] : ['path'];
    return [
      'distance',
      'angle',
      ...(hasChains ? (['dihedral'] as const) : []),
      ...(layers.value.some(isSurvey) ? surveying : []),
    ];
  });
  effect(() => {
    if (kinds.value.includes(kind.value)) return;
    kind.value = 'distance';
    picks.value = [];
  });
  // Another editor may delete a layer between two picks.
  effect(() => {
    const present = picks.value.filter(({ layer }) => layer in workspace.document.value.layers);
    if (present.length < picks.value.length) picks.value = present;
  });
  const typedWidth = signal<number | null>(null);
  const width = computed(() => {
    const layer = layers.value.find(isSurvey);
    const spacing = layer ? layer.frame.spacing * (axisScale(layer.dataset.description)[2] || 1) : 1;
    return typedWidth.value ?? tickStep(0, SECTION_SPACINGS * spacing, 1);
  });
  const records = computed(() => workspace.document.value.measurements);
  const measurements = computed(() => newestFirst(records.value));

  function cutSection(balls: readonly BallRef[]): void {
    const [from, to] = balls.flatMap((ball) => {
      const place = placeOf(ball, workspace.scene);
      return typeof place === 'object' ? [[place.position[0], place.position[1]] as [number, number]] : [];
    });
    if (balls[0].layer !== balls[1].layer) workspace.say('Pick both ends of a section in one layer.');
    else if (!to || `${from}` === `${to}`)
      workspace.say('Pick two points that are apart when seen from above.');
    else chartingOf(workspace).add(balls[0].layer, { kind: 'section', from, to, width: width.value });
  }

  function finish(balls = picks.value): void {
    const [made, author] = [kind.value, workspace.author.value];
    if (balls.length < BALLS_NEEDED[made]) return;
    picks.value = [];
    const value = {
      author,
      createdAt: workspace.client.now(),
      balls: [...balls],
      ...(isOpenEnded(made) && { kind: made }),
    };
    if (made === 'section') cutSection(balls);
    else workspace.change([{ type: 'put', collection: 'measurements', id: randomId(), value }]);
  }

  return {
    /** What the next picks make. */
    kind,
    /** Those that fit the data. */
    kinds,
    picks,
    /** Of the next section. */
    width,
    typedWidth,
    /** The one that was chosen in the list. Its label is always on show. */
    chosen: signal<string | null>(null),
    /** Newest first, each with its value at this moment. */
    readings: computed(() => {
      void pictureOf(workspace).balls.value;
      return measurements.value.map((entry) => ({
        ...entry,
        reading: readMeasurement(entry.balls, workspace.scene, entry.kind),
      }));
    }),
    isUpright,
    finish,
    /** Picking a ball again takes it back, but at an end of a path or an outline it finishes that. */
    pick(ball: BallRef): void {
      const place = picks.value.findIndex((picked) => ballKey(picked) === ballKey(ball));
      const [count, needed] = [picks.value.length, BALLS_NEEDED[kind.value]];
      const finishes = isOpenEnded(kind.value) && count >= needed && (place === 0 || place === count - 1);
      if (finishes) finish(kind.value === 'path' && place === 0 ? [...picks.value, ball] : picks.value);
      else picks.value = place < 0 ? [...picks.value, ball] : picks.value.toSpliced(place, 1);
      if (picks.value.length >= (isOpenEnded(kind.value) ? MOST_CORNERS : needed)) finish();
    },
  };
});
