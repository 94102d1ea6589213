import { computed, effect, signal } from '@preact/signals';
import { readMeasurement } from '#shared/room/geometry';
import { randomId } from '#shared/room/ids';
import type { BallRef } from '#shared/room/records';
import { ballKey } from '../common/balls.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { pictureOf } from '../common/picture.ts';
import { newestFirst } from '../common/records.ts';
import { kindsIn } from '../common/words.ts';

export const measuringOf = perWorkspace((workspace) => {
  const ballCount = signal(2);
  const picks = signal<readonly BallRef[]>([]);
  /** A dihedral is a thing of bonded chains, which scans and tables lack. */
  const mostBalls = computed(() =>
    kindsIn(workspace).some((kind) => kind === 'molecule' || kind === 'particles') ? 4 : 3,
  );
  effect(() => {
    if (ballCount.value <= mostBalls.value) return;
    ballCount.value = 2;
    picks.value = [];
  });
  const records = computed(() => workspace.document.value.measurements);
  const measurements = computed(() => newestFirst(records.value));

  function add(balls: BallRef[]): void {
    const value = { author: workspace.author.value, createdAt: workspace.client.now(), balls };
    workspace.change([{ type: 'put', collection: 'measurements', id: randomId(), value }]);
  }

  return {
    /** How many balls the next measurement takes. */
    ballCount,
    mostBalls,
    picks,
    /** The one that was chosen in the list. Its label is always on show. */
    chosen: signal<string | null>(null),
    /** Newest first, each with its value at this moment. */
    readings: computed(() => {
      void pictureOf(workspace).balls.value;
      return measurements.value.map((entry) => ({
        ...entry,
        reading: readMeasurement(entry.balls, workspace.scene),
      }));
    }),
    /** Picking a ball again takes it back. */
    pick(ball: BallRef): void {
      const others = picks.value.filter((picked) => ballKey(picked) !== ballKey(ball));
      const balls = others.length < picks.value.length ? others : [...others, ball];
      picks.value = balls.length < ballCount.value ? balls : [];
      if (balls.length >= ballCount.value) add(balls);
    },
  };
});
