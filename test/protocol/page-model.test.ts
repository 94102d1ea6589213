import { expect, onTestFinished, test, vi } from 'vitest';
import { createDatasetWriter } from '#shared/chunks/writing/dataset-writer';
import { seededRandom } from '#shared/data/random';
import { parseLink } from '#shared/protocol/link';
import { blobsOfDocument } from '#shared/room/blob-references';
import { createLayer, type RoomDocument } from '#shared/room/document';
import { randomId } from '#shared/room/ids';
import { toHex } from '#shared/style/colour';
import { readJson, requestRoom } from '#shared/sync/api';
import { fetchBlob } from '#shared/sync/blobs';
import { type HeadlessTab, openHeadlessTab } from '../support/headless-tab.ts';
import { put } from '../support/records.ts';
import { describeAs, frameOf, inLine } from '../support/scenes.ts';
import { joinRoom, serverForTest, until } from '../support/server.ts';
import { openTunnel } from '../support/tunnel.ts';
import { actionsOf, CLASSES, LAYER } from '../support/user-actions.ts';

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 3) }, (_, index) => index + 1);
const STEPS = 150;
/** These come up more often, since the faults lie between them. */
const FAVOURITES = ['undo', 'undo', 'undo', 'openView', 'openView', 'goBack', 'goBack', 'callBack', 'answer'];
/** After these a follower may see something of their own, until they are brought back. */
const STRAYING = [
  'resize',
  'fade',
  'recolour',
  'hideClass',
  'flipLayer',
  'hide',
  'showAgain',
  'closeCaption',
  'undo',
  'redo',
];

const eventually = (check: () => unknown) => vi.waitFor(check, { interval: 2, timeout: 10_000 });

/** Whatever undo may touch, as text by path. */
function factsOf({ settings, answers, styles, ...collections }: RoomDocument): Record<string, string> {
  const facts = Object.entries({ ...collections, style: styles[LAYER] ?? {} }).flatMap(([name, records]) =>
    Object.entries(records).flatMap(([id, value]) =>
      value === null ? [] : [[`${name}/${id}`, JSON.stringify(value)]],
    ),
  );
  return Object.fromEntries(facts);
}

const snapshot = ({ page }: HeadlessTab) => ({
  room: factsOf(page.shared.value),
  mine: factsOf(page.document.value),
  privateChanges: page.privateChanges.value,
});

/** Changes whenever the presenter calls everyone back or opens a view. */
const callOf = ({ page }: HeadlessTab) => JSON.stringify(page.shared.value.settings.presenter);

const changed = (a, b) => Object.keys({ ...a, ...b }).filter((path) => a[path] !== b[path]);

function lookOf({ styles, selections = {} }) {
  const { scale = null, opacity = null, colour = null, filters = null } = styles[LAYER] ?? {};
  return {
    scale,
    opacity,
    colour,
    filters,
    hidden: [...new Set(Object.values(selections).map(({ ids }) => ids))].sort(),
  };
}

/** "Saved" means stored, blobs included, and "Answered" that the room has the answer. */
async function checkSaved(link, tabs: HeadlessTab[]) {
  await Promise.all(tabs.map(({ client }) => until(client, () => client.status === 'saved')));
  const stored: RoomDocument = await readJson(requestRoom(link, 'document'));
  await Promise.all([...blobsOfDocument(stored).keys()].map((hash) => fetchBlob(link, hash)));
  for (const { page, asking, client } of tabs) {
    await eventually(() => {
      expect(factsOf(page.shared.value)).toEqual(factsOf(stored));
      expect(page.shared.value.settings).toEqual(stored.settings);
      expect([page.status.value, page.hasUnsaved(), asking.sending.value]).toEqual(['saved', false, false]);
    });
    if (asking.myAnswer.value) expect(stored.answers[client.self.id].question).toBe(asking.question.value.id);
  }
}

async function checkFollower(follower: HeadlessTab, presenter: HeadlessTab, strayed: boolean) {
  const { client, page, viewing } = follower;
  await eventually(() =>
    expect(client.cameraOf(client.leader)?.camera.pan).toBeCloseTo(presenter.page.camera.value.pan, 3),
  );
  expect(viewing.touring.value).toBe(false);
  if (strayed) return;
  expect(lookOf(page.document.value)).toEqual(lookOf(presenter.page.document.value));
  expect(viewing.opened.value).toBe(presenter.viewing.opened.value);
}

/** The picture is the room's unless the page says otherwise, and the scene draws what the document says. */
async function checkLabels(tab: HeadlessTab) {
  const { document, shared, differs, scene } = tab.page;
  const own = changed(factsOf(shared.value), factsOf(document.value));
  expect(differs.value).toBe(own.length > 0);
  await tab.draw();
  expect([...scene.errors]).toEqual([]);
  expect(scene.layers[0].style.opacity).toBe(lookOf(document.value).opacity ?? 1);
  checkLegend(tab);
}

/** The legend has the class, colour and count of the balls that are drawn, and marks the classes that are hidden. */
function checkLegend({ page: { document, scene } }: HeadlessTab) {
  const { hidden, colour, filters } = document.value.styles[LAYER] ?? {};
  const [{ legends }] = scene.layers;
  const drawn = scene.drawable.layers.flatMap(({ origin, balls }) =>
    balls.flatMap(({ positions, colours }) =>
      [...colours].flatMap((packed, at) => {
        const ball = inLine(4).findIndex(([x]) => Math.abs(x - origin[0] - positions[3 * at]) < 0.1);
        return packed >>> 24 ? [{ ball, colour: toHex(packed) }] : [];
      }),
    ),
  );
  if (hidden) return expect([legends, drawn]).toEqual([[], []]);
  const hiddenKinds = filters?.[0].hidden ?? [];
  const classes = legends.flatMap(({ classes }) => classes);
  const promised = classes.flatMap(({ label, colour, count, hidden }) =>
    hidden ? [] : Array(count).fill(`${label} ${colour}`),
  );
  const seen = drawn.map((each) => `${CLASSES[colour.column][each.ball]} ${each.colour}`);
  expect(promised.sort()).toEqual(seen.sort());
  expect(drawn.filter(({ ball }) => hiddenKinds.includes(CLASSES.kind[ball]))).toEqual([]);
  expect(classes.filter(({ hidden }) => hidden).map(({ label }) => label)).toEqual(
    colour.column === 'kind' ? hiddenKinds : [],
  );
}

async function addTable(client) {
  const writer = createDatasetWriter(client.writeBlob);
  await writer.add(frameOf(inLine(4), CLASSES), describeAs('table'));
  await client.edit([
    put('layers', LAYER, createLayer(LAYER, await writer.manifest(), 1)),
    put('styles', LAYER, { colour: { by: 'class', column: 'kind' } }),
  ]);
}

/** Undo touches only what the last action touched, and takes all of that back if nothing came between. */
function checkUndo(last, before, after) {
  const touched = [
    ...changed(last.before.room, last.after.room),
    ...changed(last.before.mine, last.after.mine),
  ];
  expect(touched).toEqual(expect.arrayContaining(changed(before.room, after.room)));
  const isUndisturbed =
    changed(last.after.room, before.room).length === 0 && last.after.privateChanges === before.privateChanges;
  if (isUndisturbed && !['ask', 'present'].includes(last.name))
    expect([after.room, after.mine]).toEqual([last.before.room, last.before.mine]);
}

test.each(SEEDS)(
  'the page tells three people the truth through reloads, new tabs and outages (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)];
    const server = await serverForTest({ limits: { messageRate: 1e6, presenterGrace: 600_000 } });
    const { links } = await server.createRoom();
    await addTable(await joinRoom(links.edit, { unseen: true }));
    const log: string[] = [];
    const [lastActions, strayedAt] = [new WeakMap(), new WeakMap()];
    const people = await Promise.all(
      ['owner', 'edit', 'view'].map(async (role) => {
        const [tunnel, identity] = [await openTunnel(server.port), randomId(16)];
        const open = () => openHeadlessTab(tunnel.reroute(links[role]), identity);
        // The tab in use is the first.
        return { role, tunnel, open, tabs: [await open()], reconnect: null };
      }),
    );
    onTestFinished(async ({ task }) => {
      if (task.result.state === 'fail') console.log(log.join('\n'));
      for (const { reconnect } of people) reconnect?.();
      await Promise.all(people.flatMap(({ tabs }) => tabs.map((tab) => tab.close())));
    });

    async function disturb(person): Promise<string> {
      const { tabs, tunnel } = person;
      if (person.reconnect) {
        person.reconnect();
        person.reconnect = null;
        // Edits made offline may be refused, or find the room changed.
        for (const tab of tabs) lastActions.delete(tab);
        return 'comes back';
      }
      const event = pick(['outage', 'outage', 'reload', tabs.length > 1 ? 'close tab' : 'new tab']);
      if (event === 'outage') {
        tunnel.held = new Promise((resolve) => Object.assign(person, { reconnect: resolve }));
        tunnel.cut();
        await Promise.all(tabs.map(({ client }) => until(client, () => client.status === 'offline')));
        return event;
      }
      if (event !== 'new tab') await tabs.shift().close();
      if (event !== 'close tab') tabs.unshift(await person.open());
      expect(new Set(tabs.map(({ client }) => client.self.id)).size).toBe(1);
      return event;
    }

    function act({ tabs, reconnect }): string {
      if (random() < 0.3) tabs.reverse();
      const [tab] = tabs;
      tab.focus();
      const actions = actionsOf(tab, random);
      const name = pick([...Object.keys(actions), ...FAVOURITES.filter((favourite) => actions[favourite])]);
      const before = snapshot(tab);
      actions[name]();
      const after = snapshot(tab);
      const editedRoom = changed(before.room, after.room).length > 0;
      // Undoing an edit that is still waiting for the server leaves nothing to save.
      if (editedRoom && !(reconnect && ['undo', 'redo'].includes(name)))
        expect([tab.page.status.value, tab.page.hasUnsaved()]).toEqual([
          reconnect ? 'offline' : 'saving',
          true,
        ]);
      if (name === 'answer') expect(tab.asking.sending.value).toBe(true);
      if (name === 'openView' || name === 'tour') {
        const view = tab.page.document.value.views[tab.viewing.opened.value];
        expect(lookOf(tab.page.document.value)).toEqual(lookOf(view));
      }
      if (name === 'undo' && lastActions.has(tab)) checkUndo(lastActions.get(tab), before, after);
      if (['undo', 'redo', 'goBack'].includes(name) || (name === 'present' && !editedRoom))
        lastActions.delete(tab);
      else if (editedRoom || before.privateChanges !== after.privateChanges)
        lastActions.set(tab, { name, before, after });
      if (STRAYING.includes(name)) strayedAt.set(tab, callOf(tab));
      if (name === 'goBack') strayedAt.delete(tab);
      return name;
    }

    let followersChecked = 0;
    for (let step = 0; step < STEPS; step++) {
      const person = pick(people);
      log.push(`${person.role}:`);
      log.push(
        `${log.pop()} ${random() < (person.reconnect ? 0.25 : 0.12) ? await disturb(person) : act(person)}`,
      );
      const online = people.filter(({ reconnect }) => !reconnect);
      const tabs = online.flatMap(({ tabs }) => tabs);
      await checkSaved(parseLink(links.view), tabs);
      const presenter = online.map(({ tabs }) => tabs[0]).find(({ page }) => page.presenting.value);
      for (const tab of tabs) {
        await checkLabels(tab);
        if (!presenter || tab.client.self.following !== presenter.client.self.id) continue;
        await checkFollower(tab, presenter, strayedAt.get(tab) === callOf(tab));
        followersChecked++;
      }
    }
    expect(followersChecked).toBeGreaterThan(0);
  },
);
