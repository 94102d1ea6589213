import assert from 'node:assert/strict';
import { openAsBlob } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readJson } from '#shared/sync/api';
import { joinRoom } from '../../../server/sdk.ts';
import { checkPicture } from '../read/whole-way.ts';
import type { InputName } from './inputs.ts';
import type { Outcome } from './probe.ts';
import { checkHtml, checkMovie } from './saved-files.ts';
import { runCommand, type Stage, type Trial, timed } from './stage.ts';

const open: Trial = async ({ host }) => host.openedIn;

/** Into a room that has none of the file's blobs. `send` gives the number of balls that arrived. */
function importing(send: (stage: Stage, link: string) => Promise<[number, number]>): Trial {
  return async (stage) => {
    const [milliseconds, balls] = await send(stage, await stage.host.emptyRoom());
    assert.equal(balls, stage.balls);
    return milliseconds;
  };
}

async function withScript<Result>(
  link: string,
  work: (room: Stage['script']) => Promise<Result>,
): Promise<Result> {
  const room = await joinRoom(link);
  return work(room).finally(() => room.close());
}

async function visit({ open, host, balls }: Stage): Promise<Outcome> {
  const page = await open(host.link);
  const outcome: Outcome = await page.evaluate('probe.outcome()').finally(() => page.close());
  assert.equal(outcome.shown, balls);
  return outcome;
}

function saving(check: (bytes: Uint8Array) => void, save: (stage: Stage) => Promise<Uint8Array>): Trial {
  return async (stage) => {
    const [milliseconds, bytes] = await timed(() => save(stage));
    check(bytes);
    return milliseconds;
  };
}

const drawing = (draw: (stage: Stage) => Promise<Uint8Array>): Trial => saving(checkPicture, draw);

function exporting(save: (stage: Stage) => Promise<Uint8Array>): Trial {
  return async (stage) => {
    const [milliseconds, bytes] = await timed(() => save(stage));
    const [{ manifest }] = Object.values(stage.script.document.layers);
    const archive = gunzipSync(bytes);
    assert(
      archive.includes(`blobs/${manifest}`) && archive.length > 20 * stage.balls,
      'The export lacks data.',
    );
    return milliseconds;
  };
}

async function saveByCommand({ host }: Stage, name: string, ...words: string[]): Promise<Uint8Array> {
  await runCommand(...words, '-o', join(host.folder, name));
  return readFile(join(host.folder, name));
}

async function fetchBytes({ script }: Stage, path: string): Promise<Uint8Array> {
  return new Uint8Array(await (await script.client.request(path)).arrayBuffer());
}

const renderFile = drawing((stage) => saveByCommand(stage, 'file.png', 'render', stage.path));

/** Trials that move a whole file or room, and need no viewer of their own beforehand. */
export const TRANSFERS: Record<InputName, Record<string, Trial>> = {
  'table.csv': {
    'import/cli': open,
    'import-push/cli': importing(({ path }, link) =>
      timed(async () => JSON.parse(await runCommand('push', path, link, '--json')).balls),
    ),
    'import/sdk': importing(async ({ path }, link) => {
      const file = new File([await openAsBlob(path)], basename(path));
      return withScript(link, (room) => timed(async () => (await room.upload([file]))[0].balls));
    }),
    'import/http': importing(async ({ path }, link) => {
      const init = { method: 'PUT', body: await readFile(path) };
      return withScript(link, ({ client }) =>
        timed(async () => (await readJson(client.request('layers/table.csv', init))).balls),
      );
    }),
    'import/page': importing(async ({ open, path }, link) => {
      const page = await open(link);
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        page.getByRole('button', { name: 'Choose a file' }).click(),
      ]);
      await chooser.setFiles(path);
      const { actedAt, shownAt, shown } = await page.evaluate('probe.outcome()').finally(() => page.close());
      return [shownAt - actedAt, shown];
    }),
    'join/page': (stage) => visit(stage).then(({ actedAt, shownAt }) => shownAt - actedAt),
    'join-whole/page': (stage) => visit(stage).then(({ actedAt, wholeAt }) => wholeAt - actedAt),
    async 'join/sdk'({ host }) {
      const [milliseconds, room] = await timed(() => joinRoom(host.link));
      await room.close();
      assert.equal(Object.keys(room.document.layers).length, 1);
      return milliseconds;
    },
    'render/cli': renderFile,
    'render-link/cli': drawing((stage) => saveByCommand(stage, 'link.png', 'render', stage.host.link)),
    'render/sdk': drawing(({ script }) => script.picture()),
    // Another theme, since the server keeps its last pictures.
    'render/http': drawing((stage) => fetchBytes(stage, 'picture.png?theme=dark')),
    'export/cli': exporting((stage) => saveByCommand(stage, 'room.ballroom', 'export', stage.host.link)),
    'export/http': exporting((stage) => fetchBytes(stage, 'export')),
    'html/cli': saving(checkHtml, (stage) => saveByCommand(stage, 'room.html', 'export', stage.host.link)),
    'html/http': saving(checkHtml, (stage) => fetchBytes(stage, 'export.html')),
  },
  'molecule.pdb': { 'start/cli': open, 'render-molecule/cli': renderFile },
  'gas.dump': {
    'import-frames/cli': open,
    'movie/cli': saving(checkMovie, (stage) => saveByCommand(stage, 'run.mp4', 'render', stage.host.link)),
  },
};
