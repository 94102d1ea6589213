import { onTestFinished } from 'vitest';
import { encodeColumns } from '#shared/chunks/writing/encode-columns';
import { columnValue, textColumn } from '#shared/data/columns';
import type { Dataset } from '#shared/data/dataset';
import type { Description } from '#shared/data/description';
import type { BallId, Cell, Column, Frame } from '#shared/data/frame';
import { idColumn } from '#shared/data/id-finder';
import { seededRandom } from '#shared/data/random';
import { createDocument, createLayer } from '#shared/room/document';
import type { Layer, Playback, Selection } from '#shared/room/records';
import { createScene } from '#shared/scene/create-scene';
import type { SceneInput } from '#shared/scene/scene';
import { toHex } from '#shared/style/colour';
import type { Style } from '#shared/style/style';
import { createMemoryBlobs } from './blobs.ts';

/** A periodic cube with sides of 10. */
export const cell: Cell = {
  origin: [0, 0, 0],
  vectors: [
    [10, 0, 0],
    [0, 10, 0],
    [0, 0, 10],
  ],
  periodic: [true, true, true],
};

export function describeAs(kind: Description['kind'], roles: Description['roles'] = {}): Description {
  return { kind, axes: ['x', 'y', 'z'], roles, notices: [] };
}

function toColumn(values: number[] | string[] | Column): Column {
  if (!Array.isArray(values)) return values;
  if (typeof values[0] === 'string') return textColumn(values.length, (at) => String(values[at]));
  return { kind: 'number', values: Float64Array.from(values as number[]) };
}

export function frameOf(
  points: readonly (readonly number[])[],
  columns: Record<string, number[] | string[] | Column> = {},
): Frame {
  const [x, y, z] = [0, 1, 2].map((axis) => Float64Array.from(points, (point) => point[axis]));
  return {
    x,
    y,
    z,
    columns: new Map(Object.entries(columns).map(([name, values]) => [name, toColumn(values)])),
  };
}

export function randomPoints(count: number, side = 100, seed = 1): number[][] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => [random() * side, random() * side, random() * side]);
}

export function valuesOf(column: Column): BallId[] {
  return Array.from({ length: column.values.length }, (_, at) => columnValue(column, at));
}

/** A scene on one stored layer, `main`, whose blob reads a test can watch, hold up or break. */
export async function openScene(frames: Frame[], description: Description, memoryBudget?: number) {
  const store = createMemoryBlobs();
  const { manifest } = await store.store(frames, description);
  const network = { reads: [] as string[], before: async (_hash: string): Promise<void> => {} };
  const scene = createScene({
    memoryBudget,
    async readBlob(hash) {
      network.reads.push(hash);
      await network.before(hash);
      return store.readBlob(hash);
    },
  });
  onTestFinished(() => scene.dispose());
  const document = { ...createDocument('Test'), layers: { main: createLayer('Main', manifest, 0) } };
  let input: SceneInput = { document, theme: 'light', now: 0 };

  /** Resolves when the scene has caught up. */
  function update(
    fields: Partial<SceneInput> = {},
    parts: Partial<SceneInput['document']> = {},
  ): Promise<void> {
    input = { ...input, ...fields, document: { ...input.document, ...parts } };
    scene.update(input);
    return scene.settled();
  }

  /** The layer's balls in the file's coordinates, each as the last of its drawings shows it, if any does. */
  function balls() {
    const drawings = scene.drawable.layers
      .filter(({ id, owner }) => (owner ?? id) === scene.drawable.layers[0].id)
      .map(({ balls: batches, origin, radiusScale, opacity }) =>
        batches.flatMap(({ first, positions, colours, radii }) =>
          Array.from(colours, (colour, ball) => ({
            index: first + ball,
            position: origin.map((start, axis) => start + positions[3 * ball + axis]),
            colour: toHex(colour),
            shown: colour >>> 24 !== 0,
            radius: radiusScale * (typeof radii === 'number' ? radii : radii[ball]),
            opacity,
          })),
        ),
      );
    // A cartoon has meshes in place of its balls.
    const withBalls = drawings.filter(({ length }) => length > 0);
    return (withBalls[0] ?? []).map(
      (ball, at) => withBalls.findLast((drawing) => drawing[at].shown)?.[at] ?? ball,
    );
  }

  return {
    ...store,
    scene,
    network,
    update,
    balls,
    document: () => input.document,
    /** Ordered along x, which is how small tests tell their balls apart. */
    ballsAlongX: () => balls().sort((a, b) => a.position[0] - b.position[0]),
    restyle: (style: Style) => update({}, { styles: { main: style } }),
    place: (fields: Partial<Layer>) =>
      update({}, { layers: { main: { ...input.document.layers.main, ...fields } } }),
    feed: (dataset: Dataset) => update({ live: new Map([['main', dataset]]) }),
    play(playback: Partial<Playback>) {
      const { settings } = input.document;
      return update({}, { settings: { ...settings, playback: { ...settings.playback, ...playback } } });
    },
    async select(...wanted: [ids: BallId[], effect: Selection['effect'], colour?: string][]) {
      const selections: Record<string, Selection> = {};
      for (const [place, [ids, effect, colour = '#ff00ff']] of wanted.entries()) {
        const hash = await store.writeBlob(encodeColumns([idColumn(ids)]));
        const author = { viewer: 'viewer', name: 'Viewer', colour };
        selections[`s${place}`] = { author, layer: 'main', ids: hash, count: ids.length, effect };
      }
      await update({}, { selections });
    },
    /** Resolves at the first change after which `holds` is true. */
    until(holds: () => boolean): Promise<void> {
      return new Promise((resolve) => {
        if (holds()) resolve();
        scene.onChange(() => holds() && resolve());
      });
    },
  };
}

/** Along x, a bond's length apart. */
export function inLine(count: number): number[][] {
  return Array.from({ length: count }, (_, ball) => [1.5 * ball, 0, 0]);
}
