import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { seededRandom } from '#shared/data/random';
import { layerToAsk } from '../support/charts.ts';
import { describeAs, frameOf, randomPoints } from '../support/scenes.ts';
import { PYTHON } from '../support/ways.ts';

function inNumPy(given, program) {
  const script = `import json, sys, numpy as np\ngiven = json.load(sys.stdin)\n${program}\nprint(json.dumps(result))`;
  return JSON.parse(execFileSync(PYTHON, ['-c', script], { input: JSON.stringify(given), encoding: 'utf8' }));
}

test('histograms, shares and means are those of NumPy, over several chunks', async () => {
  const random = seededRandom(3);
  const points = randomPoints(70_000);
  const columns = {
    // Many of these lie on the very edges of bins.
    tenths: points.map(() =>
      random() < 0.1 ? Number.NaN : Math.fround(Math.round(random() * 40 - 10) / 10),
    ),
    skewed: points.map(([x]) => Math.exp(random() * 9 + x / 50) - 1.5),
    whole: points.map(() => Math.floor(random() * 500)),
    easting: points.map(([x]) => 637_000_000 + x / 1000),
    kind: points.map(([x]) => ['', 'T', 'B', 'NK'][Math.floor(random() * 3 + x / 100)]),
  };
  const tenths = { kind: 'number', values: Float32Array.from(columns.tenths) };
  const { ask } = await layerToAsk([frameOf(points, { ...columns, tenths })], describeAs('table'));
  const among = { filters: [{ by: 'range', column: 'y', range: [0, 80] }], selected: 'x > 60' };
  const binnings = [
    { column: 'tenths' },
    { column: 'skewed' },
    { column: 'skewed', log: true },
    { column: 'whole' },
    { column: 'easting' },
  ];
  const histograms = await Promise.all(
    binnings.map((binning) => ask('distribution', { ...among, ...binning })),
  );
  const makeup = await ask('makeup', among);
  const expected = inNumPy(
    { points, columns, histograms },
    `x, y, z = np.array(given['points']).T
kind = np.array(given['columns'].pop('kind'))
columns = {name: np.array(values, dtype=float) for name, values in given['columns'].items()}
shown = y <= 80
chosen, rest = shown & (x > 60), shown & (x <= 60)
def histogram(column, edges, **_):
    values = columns[column].astype(np.float32 if column == 'tenths' else float)
    count = lambda mask: np.histogram(values[mask & ~np.isnan(values)], np.array(edges, dtype=values.dtype))[0].tolist()
    missing = int(np.isnan(values[shown]).sum())
    return dict(column=column, edges=edges, counts=count(shown), selected=count(chosen), missing=missing, outside=int(shown.sum()) - missing - sum(count(shown)))
def means(values):
    ours, theirs = np.nanmean(values[chosen]), np.nanmean(values[rest])
    return [ours, theirs, (ours - theirs) / np.nanstd(values[shown])]
result = dict(
    histograms=[histogram(**each) for each in given['histograms']],
    means={name: means(values) for name, values in dict(columns, x=x, y=y, z=z).items()},
    shares={label: [np.mean(kind[chosen] == label), np.mean(kind[rest] == label)] for label in set(kind)},
    sizes=[int(chosen.sum()), int(rest.sum())])`,
  );
  expect(histograms).toEqual(expected.histograms);
  expect(histograms.map(({ outside }) => outside > 0)).toEqual([false, false, true, false, false]);
  expect([makeup.selected, makeup.rest]).toEqual(expected.sizes);
  expect(
    Object.fromEntries(
      makeup.classes[0].shares.map(({ label, selected, rest }) => [label, [selected, rest]]),
    ),
  ).toEqual(expected.shares);
  for (const { column, selected, rest, difference } of makeup.means)
    expect([selected, rest, difference]).toEqual(
      expected.means[column].map((value) => expect.closeTo(value, 4)),
    );
  const gaps = makeup.means.map(({ difference }) => Math.abs(difference));
  expect(gaps).toEqual(gaps.toSorted((a, b) => b - a));
  expect(gaps).toHaveLength(7);
});

test('an RMSD is that of Kabsch, which a mirror image does not bring to zero', async () => {
  const [start, noise] = [randomPoints(50, 20, 1), randomPoints(50, 2, 2)];
  const frames = [
    start,
    start.map(([x, y, z], ball) => [y + 7 + noise[ball][0], z - noise[ball][1], x + noise[ball][2]]),
    start.map(([x, y, z]) => [-x, y, z]),
    start.map(([x, y, z]) => [-x, -y, z]),
  ];
  const { ask } = await layerToAsk(
    frames.map((points) => frameOf(points)),
    describeAs('particles'),
  );
  const expected = inNumPy(
    frames,
    `frames = np.array(given)
frames -= frames.mean(axis=1, keepdims=True)
def rmsd(moving):
    left, _, right = np.linalg.svd(moving.T @ frames[0])
    left[:, 2] *= np.sign(np.linalg.det(left @ right))
    return np.sqrt(((moving @ left @ right - frames[0]) ** 2).sum(axis=1).mean())
result = [rmsd(frame) for frame in frames]`,
  );
  const { values } = await ask('series', { quantity: { of: 'rmsd' } });
  expect(values).toEqual(expected.map((value) => expect.closeTo(value, 9)));
  expect(values[2]).toBeGreaterThan(5);
});
