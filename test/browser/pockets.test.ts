import { expect, it } from 'vitest';
import { add, normalise, scale, subtract } from '#shared/projection/vector';
import { cameraOf, finalPicture, findBall, seriousViolations, usePages } from '../support/page.ts';
import { button, SMALL } from '../support/page-data.ts';
import { atomLines, foldChain } from '../support/proteins.ts';
import { joinRoom, until } from '../support/server.ts';
import { openTab, region, textsOf } from '../support/tools.ts';

const pages = usePages();

const helix = foldChain('H'.repeat(30));
/** Methanol, which gives a hydrogen bond to the helix's last oxygen. */
const [carbon, oxygen] = ['C', 'O'].map((wanted) => helix.findLast(({ name }) => name === wanted).place);
const ligand = Object.entries({ O1: 2.8, C1: 4.2 }).map(([name, gap]) => ({
  name,
  residue: 'MOH',
  number: 99,
  chain: 'A',
  place: add(oxygen, scale(normalise(subtract(oxygen, carbon)), gap)),
}));
const pdb = (atoms) => `${atomLines(atoms).join('\n')}\nEND\n`;
const labelsOf = (page) => () => page.locator('.axis-label.part').allTextContents();

async function tap(page, id, layer) {
  const { x, y } = await findBall(page, id, layer);
  await page.mouse.click(x, y);
}

it('names a residue of a cartoon, and shows a pocket that others see and that one undo takes back', async () => {
  const { links } = await pages.roomWith({ 'site.pdb': pdb([...helix, ...ligand]) });
  const page = await pages.open(links.edit, SMALL);
  await tap(page, 2);
  await page.getByText('CA · LEU 1 A').first().waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await button(page, 'Close details').click();

  await tap(page, helix.length + 2);
  await button(page, 'Show its pocket').click();
  await expect.poll(labelsOf(page)).toContain('LEU 30 A');
  await finalPicture(page);
  expect((await cameraOf(page)).near).toBeLessThan(0);
  expect(
    await page.evaluate(() => ballroom.scene.drawable.layers.at(-1).sticks[0].colours.length),
  ).toBeGreaterThanOrEqual(10);

  const late = await pages.open(links.view, SMALL);
  await expect.poll(labelsOf(late)).toContain('LEU 30 A');
  await page.keyboard.press('Control+z');
  await expect.poll(labelsOf(late)).toEqual([]);
});

it("tallies answers on one residue of a chain together, and those on a ligand's atoms apart", async () => {
  const { links, layers } = await pages.roomWith({ 'site.pdb': pdb([...helix, ...ligand]) });
  const page = await pages.open(links.edit);
  await openTab(page, 'Views');
  await page.getByRole('textbox', { name: 'Write a question' }).fill('What binds?');
  await button(page, 'Ask').click();
  for (const id of [helix.length + 1, helix.length + 1, helix.length + 2, 1, 2, 3]) {
    const student = await joinRoom(links.view);
    await until(student, () => Object.keys(student.document.questions).length > 0);
    const value = { question: Object.keys(student.document.questions)[0], ball: { layer: layers[0], id } };
    await student.edit([{ type: 'put', collection: 'answers', id: student.self.id, value }]);
  }
  await button(page, 'Reveal').click();
  await expect
    .poll(textsOf(page, '.question .votes'))
    .toEqual(['LEU 1 A350%', 'O1 · MOH 99 A233%', 'C1 · MOH 99 A117%']);

  const onItsSide = await pages.open(links.view, { phone: true, viewport: { width: 844, height: 350 } });
  expect((await region(onItsSide, 'Question').boundingBox()).x).toBeGreaterThan((844 * 3) / 5);
});

it("shows a viewer the pocket of a docked ligand in its receptor's layer, and closes it", async () => {
  const { links, layers } = await pages.roomWith({ 'receptor.pdb': pdb(helix), 'pose.pdb': pdb(ligand) });
  const page = await pages.open(links.view, SMALL);
  const contacts = () =>
    page.evaluate(() =>
      Object.values(ballroom.document.value.measurements).map(({ balls }) => balls.map(({ id }) => id)),
    );
  await tap(page, 2, layers[1]);
  await button(page, 'Show its pocket').click();
  await expect.poll(labelsOf(page)).toContain('LEU 30 A');
  expect(await contacts()).toContainEqual([1, helix.length - 4]);

  await openTab(page, 'Layers');
  await button(page, 'Close the pocket').click();
  await expect.poll(labelsOf(page)).toEqual([]);
  expect(await contacts()).toEqual([]);
});

it('takes the walls of a pocket from the next copy of an assembly, and labels them there', async () => {
  // The ligand lies 60 Å from its own helix, and against that of the other copy.
  const operators = [0, 60].flatMap((shift, copy) =>
    [0, 1, 2].map((row) => {
      const values = [0, 1, 2].map((column) => Number(row === column).toFixed(6));
      return `REMARK 350   BIOMT${row + 1}   ${copy + 1}  ${values.join('  ')}${(row === 0 ? shift : 0).toFixed(5).padStart(15)}\n`;
    }),
  );
  const header = `REMARK 350 BIOMOLECULE: 1\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: A\n${operators.join('')}`;
  const far = ligand.map((atom) => ({ ...atom, place: add(atom.place, [60, 0, 0]) }));
  const { links } = await pages.roomWith({ 'dimer.pdb': header + pdb([...helix, ...far]) });
  const page = await pages.open(links.edit, SMALL);
  await tap(page, helix.length + 2);
  await button(page, 'Show its pocket').click();
  await expect.poll(labelsOf(page)).toContain('LEU 30 A');
  const { places, contacts } = await page.evaluate(() => ({
    places: ballroom.scene.labels.filter(({ text }) => text === 'LEU 30 A').map(({ place }) => place[0]),
    contacts: Object.values(ballroom.document.value.measurements).map(({ balls }) =>
      balls.map(({ id, copy }) => [id, copy ?? '']),
    ),
  }));
  expect(Math.max(...places) - Math.min(...places)).toBeCloseTo(60);
  expect(contacts).toContainEqual([
    [helix.length + 1, ''],
    [helix.length - 4, '1.2'],
  ]);
});

it('fetches none of the code for molecules in a room that has none', async () => {
  const scriptsOf = async (files) => {
    const page = await pages.open((await pages.roomWith(files)).links.edit, SMALL);
    await finalPicture(page);
    return page.evaluate(async () => {
      const scripts = performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js'));
      return (await Promise.all(scripts.map(async ({ name }) => (await fetch(name)).text()))).join();
    });
  };
  // Names that minifying keeps: of the cartoon's geometry, of pockets, of copies, of the two tables and of residues.
  const words = [
    'stalks',
    'Delete some first',
    'copies are over its limit',
    'He d9ffff',
    'ALA ARG',
    'residues:',
  ];
  const plain = await scriptsOf({ 'points.csv': 'x,y,z\n0,0,0\n1,2,3\n' });
  expect(words.filter((word) => plain.includes(word))).toEqual([]);
  expect(await scriptsOf({ 'helix.pdb': pdb(helix) })).toContain(words[0]);
});
