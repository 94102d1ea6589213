import { openDataset } from '#shared/chunks/open-dataset';
import { pack } from '../../../server/blobs/packing.ts';
import { createMemoryBlobs } from '../../support/blobs.ts';
import { compare, type Row, type Suite, worst } from '../suite.ts';
import { generateScene, SCENE_NAMES, type SceneName } from './scenes.ts';

const COUNT = 1e6;

/** Stores a scene as an import does, and counts the gzipped bytes that a viewer fetches to get its positions. */
async function measureWire(name: SceneName): Promise<Row> {
  const scene = generateScene(name, COUNT);
  const { store, readBlob } = createMemoryBlobs();
  const { manifest, dataset } = await store([{ x: scene.x, y: scene.y, z: scene.z, columns: new Map() }], {
    kind: 'scan',
    axes: ['x', 'y', 'z'],
    roles: {},
    notices: [],
  });
  let bytes = 0;
  const viewer = await openDataset(manifest, async (hash) => {
    const blob = await readBlob(hash);
    const packed = await pack(hash, blob);
    bytes += packed.length;
    return blob;
  });
  const [stored, fetched] = await Promise.all([dataset.frame(0), viewer.frame(0)]);
  let checked = 0;
  for (const chunk of fetched.chunks.keys()) {
    const positions = await fetched.positions(chunk).load();
    const rows = await stored.rows(chunk).load();
    checked += rows.values.filter((row, ball) =>
      ['x', 'y', 'z'].every((axis) => positions[axis][ball] === scene[axis][row]),
    ).length;
  }
  if (checked !== COUNT) throw new Error(`wire, ${name}: only ${checked} positions came back unchanged.`);
  console.error(`wire, ${name}: ${(bytes / COUNT).toFixed(2)} bytes a position`);
  return compare('wire', bytes / COUNT, 12, 'raw float32', 'B');
}

export const wireRows: Suite = async function* (wanted) {
  if (!wanted('wire')) return;
  const rows: Row[] = [];
  for (const name of SCENE_NAMES) rows.push(await measureWire(name));
  yield worst(rows);
};
