// `seminar-N` is a data folder and an export, both written by the release of format N. Its server was killed
// with 13 edits after the snapshot and an appended part in the journal. `expected.json` is what that release read.
import { createHash } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { decodeColumns } from '#shared/chunks/codec';
import { openDataset } from '#shared/chunks/open-dataset';
import { columnValue } from '#shared/data/columns';
import { formatLink } from '#shared/protocol/link';
import { blobsOfDocument } from '#shared/room/blob-references';
import { uploadFiles } from '#shared/sync/upload';
import { collectRoom } from '../../server/rooms/collector.ts';
import { patch, put } from '../support/records.ts';
import { joinRoom, serverForTest, temporaryDirectory, until } from '../support/server.ts';
import { pointsOf } from '../support/ways.ts';

/** Of every value in every frame. */
async function digestOf(manifest, readBlob, isEntry) {
  const dataset = await openDataset(manifest, readBlob);
  const frames = [];
  for (let index = 0; index < dataset.frameCount; index++) {
    const frame = await dataset.frame(index);
    const { x, y, z } = await frame.positions(0).load();
    const pieces = [frame.ids(0), frame.rows(0), ...frame.columns.map(({ name }) => frame.column(name, 0))];
    const columns = await Promise.all(pieces.map((piece) => piece.load()));
    const balls = [...x.keys()].map((at) => [
      x[at],
      y[at],
      z[at],
      ...columns.map((column) => columnValue(column, at)),
    ]);
    // An entry's cell was stored as periodic. It opens as one that is not, and is otherwise the same.
    if (isEntry) expect(frame.cell.periodic).toEqual([false, false, false]);
    const cell = isEntry ? { ...frame.cell, periodic: [true, true, true] } : frame.cell;
    frames.push([frame.time, cell, [...((await frame.bonds?.load()) ?? [])], balls]);
  }
  return createHash('sha256').update(JSON.stringify(frames)).digest('hex').slice(0, 16);
}

describe.each([1])('a room of format %i', (version) => {
  const fixture = new URL(`../fixtures/seminar-${version}/`, import.meta.url);
  const expected = JSON.parse(readFileSync(new URL('expected.json', fixture), 'utf8'));

  async function expectWhole(client, { grown = [] } = {}) {
    const document = structuredClone(client.document);
    for (const id of grown) document.layers[id].manifest = expected.document.layers[id].manifest;
    expect(document).toEqual(expected.document);
    for (const [id, digest] of Object.entries(expected.layers)) {
      if (!grown.includes(id))
        expect(await digestOf(document.layers[id].manifest, client.readBlob, id === 'peptide.pdb'), id).toBe(
          digest,
        );
    }
    const sets = [...blobsOfDocument(document)].filter(([, kind]) => kind === 'ids');
    const counts = await Promise.all(
      sets.map(async ([hash]) => decodeColumns(await client.readBlob(hash))[0].values.length),
    );
    expect(counts).toEqual([2, 2, 20, 4]);
  }

  test('opens whole by its old links, is kept by collection, and takes edits that outlast a restart', async () => {
    const data = temporaryDirectory();
    cpSync(fixture, data, { recursive: true });
    const linkAt = ({ url }, role) =>
      formatLink({ base: url, room: expected.room, secret: expected.secrets[role] });
    const server = await serverForTest({ data });
    const editor = await joinRoom(linkAt(server, 'edit'));
    await editor.request('layers/scan/flush', { method: 'POST' });
    await until(
      editor,
      () => editor.document.layers.scan.manifest !== expected.document.layers.scan.manifest,
    );
    await collectRoom(
      { ...server.context, limits: { ...server.context.limits, blobGrace: -1000 } },
      expected.room,
    );

    await expectWhole(editor, { grown: ['scan'] });
    expect((await joinRoom({ ...editor.link, secret: editor.secrets.comment })).self.role).toBe('comment');
    expect(await pointsOf(await openDataset(editor.document.layers.scan.manifest, editor.readBlob))).toEqual([
      [674571.65, 5200000.01, 100],
      [674572.65, 5200001.01, 101],
      [674573.65, 5200002.01, 102],
    ]);
    await editor.edit([
      patch('notes', 'pinned', { resolved: true }),
      put('styles', 'run', expected.document.styles['cells.csv']),
    ]);
    const edited = editor.document;
    await editor.close();
    await server.close();
    expect((await joinRoom(linkAt(await serverForTest({ data }), 'view'))).document).toEqual(edited);
  });

  test('opens whole from its export, and draws its views', async () => {
    const owner = await joinRoom((await (await serverForTest()).createRoom()).links.owner);
    await uploadFiles(owner, [
      new File([readFileSync(new URL('exported.ballroom', fixture))], 'seminar.ballroom'),
    ]);
    await until(owner, () => owner.document.layers.run);

    await expectWhole(owner);
    const picture = await (await owner.request('picture.svg?size=600x450&view=Four cells')).text();
    expect(picture).toContain('Isolated, in one colour');
  });
});
