import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import type { Page } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { linksOf, listRooms } from '#shared/sync/api';
import { readOwner } from '../../server/imports/owner.ts';
import { LAN_HOST, launchBrowser } from '../support/browser.ts';
import { TOOLS } from '../support/python.ts';
import { temporaryDirectory } from '../support/server.ts';
import { documentAt, launch, PYTHON, pythonVariables } from '../support/ways.ts';

const TOKEN = 'a-token-for-this-test';
const CELLS = [
  `import ballroom, numpy as np, pandas as pd
places = np.random.default_rng(1).normal(size=(300, 2))
places[:40, 0] -= 20
df = pd.DataFrame(places, columns=["x", "y"], index=[f"cell-{row}" for row in range(300)])
room = ballroom.show(df)
room`,
  'print("got", len(room.selection), room.selection.equals(df[df.x < -10]))',
];

async function startJupyter(folder: string): Promise<string> {
  const port = await getPort({ host: '127.0.0.1' });
  const cells = CELLS.map((source, at) => {
    return { cell_type: 'code', id: `cell-${at}`, source, metadata: {}, outputs: [], execution_count: null };
  });
  const metadata = { kernelspec: { name: 'python3', display_name: 'Python 3' } };
  writeFileSync(
    join(folder, 'cells.ipynb'),
    JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }),
  );
  const options = [
    ...['--no-browser', '--allow-root', '--ip=127.0.0.1', `--port=${port}`, '--ServerApp.base_url=/user/a/'],
    ...[
      `--IdentityProvider.token=${TOKEN}`,
      '--ServerApp.allow_remote_access=True',
      '--LabApp.news_url=None',
    ],
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    '--LabApp.extension_manager=readonly',
    `--app-dir=${join(TOOLS, 'share/jupyter/lab')}`,
  ];
  const own = Object.fromEntries(
    ['JUPYTER_CONFIG_DIR', 'JUPYTER_DATA_DIR', 'IPYTHONDIR'].map((name) => [name, join(folder, `.${name}`)]),
  );
  const jupyter = launch(PYTHON, ['-m', 'jupyterlab', ...options], {
    cwd: folder,
    env: { ...pythonVariables(folder), ...own },
  });
  onTestFinished(async () => {
    jupyter.child.kill('SIGTERM');
    await jupyter.ended;
  });
  await jupyter.says('stderr', /is running at/);
  return `:${port}/user/a/`;
}

async function runCell(page: Page, index: number): Promise<void> {
  await page.locator('.jp-Notebook .jp-Cell .cm-content').nth(index).click();
  await page.keyboard.press('Control+Enter');
}

it('shows a room in JupyterLab through its one port, gives back what is lassoed, and saves no secret', async () => {
  const folder = temporaryDirectory();
  const [place, browser] = await Promise.all([startJupyter(folder), launchBrowser()]);
  onTestFinished(() => browser.close());
  const base = `http://${LAN_HOST}${place}`;
  const page = await browser.newPage({ viewport: { width: 1440, height: 1000 } });
  page.setDefaultTimeout(90_000);
  const hosts = new Set<string>();
  const note = (request: { url(): string }) => hosts.add(new URL(request.url()).host);
  page.on('request', note).on('websocket', note);
  await page.goto(`${base}lab/tree/cells.ipynb?token=${TOKEN}`);
  await page.getByText(/\| Idle/).waitFor();

  const output = page.locator('.jp-OutputArea iframe');
  const room = output.contentFrame();
  await runCell(page, 0);
  await room.locator('[data-picture=final]').waitFor();
  await output.evaluate((first) => first.setAttribute('data-first', ''));
  await runCell(page, 0);
  await page.locator('.jp-OutputArea iframe:not([data-first])').waitFor();
  await room.getByRole('button', { name: 'Select', exact: true }).click();
  await room.getByRole('button', { name: 'Lasso' }).click();
  await room.locator('[data-picture=final]').waitFor();
  const { x, y, width, height } = await output.boundingBox();
  await page.mouse.move(x + 10, y + 0.15 * height);
  await page.mouse.down();
  for (const [across, down] of [
    [0.5, 0.15],
    [0.5, 0.75],
    [0.01, 0.75],
  ])
    await page.mouse.move(x + across * width, y + down * height);
  await page.mouse.up();
  const { link } = await readOwner(join(folder, 'data'));
  const rooms = await listRooms(link);
  expect(rooms).toMatchObject([{ name: 'cells' }]);
  const stored = () => documentAt(linksOf(link.base, rooms[0]).view);
  await expect.poll(async () => Object.keys((await stored()).selections)).toHaveLength(1);
  await runCell(page, 1);
  expect(await page.locator('.jp-OutputArea pre', { hasText: /^got/ }).textContent()).toBe('got 40 True\n');
  expect([...hosts].filter(Boolean)).toEqual([new URL(base).host]);

  const path = new URL(await output.getAttribute('src'), base).pathname;
  for (const rest of ['link', '', 'api/health'])
    expect((await fetch(new URL(path + rest, `http://127.0.0.1${place}`))).status).toBe(403);

  await page.keyboard.press('Control+s');
  const saved = () => readFileSync(join(folder, 'cells.ipynb'), 'utf8');
  await expect.poll(saved).toContain('got 40');
  for (const secret of [link.secret, ...Object.values(rooms[0].secrets)])
    expect(saved()).not.toContain(secret);

  const { data } = JSON.parse(saved()).cells[0].outputs.at(-1);
  expect(data['image/png']).toMatch(/^iVBOR/);
  const published = await browser.newPage({ offline: true });
  await published.setContent([data['text/html']].flat().join(''));
  await published.frameLocator('iframe').locator('[data-picture=final]').waitFor();
}, 240_000);
