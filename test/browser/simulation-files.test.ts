import { expect, it } from 'vitest';
import { usePages } from '../support/page.ts';
import { button } from '../support/page-data.ts';
import { lines } from '../support/text-writers.ts';

const pages = usePages();

function water(name: string, x: string) {
  const atoms = [
    `    1SOL     OW    1   ${x}   0.100   0.100`,
    '    1SOL     MW    2   0.500   0.500   0.500',
  ];
  return { name, mimeType: 'text/plain', buffer: Buffer.from(lines('water', '2', atoms, '1 1 1')) };
}

it('opens numbered files as one trajectory, with a filter that hides its virtual sites', async () => {
  const page = await pages.open(pages.server.homeLink, {
    viewport: { width: 1100, height: 700 },
    panel: true,
    wait: false,
  });
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, 'Choose a file').click(),
  ]);
  await chooser.setFiles([water('frame10.gro', '0.200'), water('frame9.gro', '0.100')]);
  const panel = page.getByRole('tabpanel', { name: 'Layers' });
  await panel.getByText('Read 2 files as one trajectory, from frame9.gro to frame10.gro.').waitFor();
  expect(await panel.getByText('2 atoms · 2 frames').count()).toBe(1);
  const filter = panel.getByRole('group', { name: 'Filter on virtual site' });
  expect(await filter.getByRole('button', { name: /^yes/ }).getAttribute('aria-pressed')).toBe('false');
  await button(page, 'Remove the filter on virtual site').click();
  await filter.waitFor({ state: 'detached' });
});
