import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { columnValue } from '#shared/data/columns';
import { idColumn } from '#shared/data/id-finder';
import { datasetOfFrame } from '#shared/data/memory-dataset';
import { seededRandom } from '#shared/data/random';
import { accumulatedDataset } from '#shared/live/appended-parts';
import { ballsWithIds } from '#shared/query/ball-set';
import { countMatches, findMatches, matchPredicate } from '#shared/query/evaluate';
import { parseQuery } from '#shared/query/parse';
import { allOf, inRange, not, withLabels } from '#shared/query/predicate';
import { ballQuery, vocabularyOf } from '#shared/query/vocabulary';
import { accumulate, createMemoryBlobs } from '../support/blobs.ts';
import { matchingIds, scopeOf } from '../support/queries.ts';
import { cell, describeAs, frameOf, randomPoints } from '../support/scenes.ts';

const description = describeAs('molecule', {
  residueName: 'residue',
  residueNumber: 'number',
  chain: 'chain',
});

function ballsOf(count, seed) {
  const random = seededRandom(seed);
  return randomPoints(count, 16, seed).map((point, row) => ({
    row,
    point: point.map((coordinate) => coordinate - 3),
    group: Math.floor(row / 3),
    // Numbers come round again, as they do in large files.
    number: Math.floor(row / 3) % 7,
    residue: ['ALA', 'HOH', 'HEM'][Math.floor(row / 6) % 3],
    chain: 'ABC'[Math.floor(row / 30) % 3],
    heat: random() < 0.2 ? Number.NaN : Math.floor(random() * 20) / 10,
  }));
}

function frameOfBalls(balls, box) {
  const column = (name) => balls.map((ball) => ball[name]);
  const heat = { kind: 'number', values: Float32Array.from(column('heat')) };
  const columns = { number: column('number'), residue: column('residue'), chain: column('chain'), heat };
  return { ...frameOf(column('point'), columns), cell: box };
}

/** Tries every image nearby, where the evaluator works out which can matter. */
function distance(from, to, box) {
  const turns = (axis) => (box?.periodic[axis] ? [-3, -2, -1, 0, 1, 2, 3] : [0]);
  const [u, v, w] = (box ?? cell).vectors;
  let least = Infinity;
  for (const a of turns(0))
    for (const b of turns(1))
      for (const c of turns(2)) {
        let sum = 0;
        for (let axis = 0; axis < 3; axis++)
          sum += (to[axis] - from[axis] + a * u[axis] + b * v[axis] + c * w[axis]) ** 2;
        least = Math.min(least, sum);
      }
  return Math.sqrt(least);
}

const TRICLINIC = {
  ...cell,
  origin: [1, -2, 0],
  vectors: [
    [12, 0, 0],
    [5, 11, 0],
    [-6, 4, 13],
  ],
};
/** The balls reach just out of it, so they are not wrapped. */
const ROOMY = {
  ...cell,
  origin: [-2, -2, -2],
  vectors: [
    [15, 0, 0],
    [1, 15, 0],
    [0, 0, 14],
  ],
};
const BOXES = [undefined, cell, ROOMY, TRICLINIC, { ...TRICLINIC, periodic: [true, false, true] }];

/** A query's text, beside what it means for a list of balls. */
const each = (text, holds) => ({ text, find: (balls) => balls.filter(holds) });
const tenths = fc.integer({ min: 0, max: 20 }).map((value) => value / 10);
const { query: queries } = fc.letrec((tie) => ({
  leaf: fc.oneof(
    tenths.map((bound) => each(`heat > ${bound}`, ({ heat }) => heat > bound)),
    tenths.map((bound) => each(`heat != ${bound}`, ({ heat }) => heat !== bound)),
    fc
      .tuple(tenths, tenths)
      .map(([a, b]) => each(`${a} < heat <= ${b}`, ({ heat }) => a < heat && heat <= b)),
    fc
      .tuple(fc.nat(7), fc.nat(7), fc.nat(7))
      .map(([a, b, c]) =>
        each(
          `number ${a} to ${a + b} ${c}`,
          ({ number }) => (number >= a && number <= a + b) || number === c,
        ),
      ),
    fc.nat(89).map((wanted) => each(`row ${wanted}`, ({ row }) => row === wanted)),
    fc
      .subarray([...'ABCD'], { minLength: 1 })
      .map((names) => each(`chain ${names.join(' ')}`, ({ chain }) => names.includes(chain))),
    fc.nat(20).map((bound) => each(`x + 2*y < ${bound}`, ({ point: [x, y] }) => x + 2 * y < bound)),
    fc.constantFrom(
      each('water', ({ residue }) => residue === 'HOH'),
      each('selected', ({ row }) => [4, 50].includes(row)),
      each('heat is missing', ({ heat }) => Number.isNaN(heat)),
    ),
  ),
  query: fc.oneof(
    { maxDepth: 3 },
    tie('leaf'),
    tie('query').map(({ text, find }) => ({
      text: `not (${text})`,
      find: (balls, gap) => without(balls, find(balls, gap)),
    })),
    fc.tuple(tie('query'), fc.constantFrom('and', 'or'), tie('query')).map(([left, word, right]) => ({
      text: `(${left.text}) ${word} (${right.text})`,
      find(balls, gap) {
        const lists = [left, right].map(({ find }) => find(balls, gap));
        return balls.filter((ball) =>
          lists[word === 'and' ? 'every' : 'some']((list) => list.includes(ball)),
        );
      },
    })),
    fc
      .tuple(fc.constantFrom(0, 1.5, 3, 5, 7.5, 40), tie('query'))
      .map(([reach, inner]) =>
        related(`within ${reach} of`, inner, (ball, other, gap) => gap[ball.row][other.row] <= reach),
      ),
    tie('query').map((inner) =>
      related('same residue as', inner, (ball, other) => ball.group === other.group),
    ),
    tie('query').map((inner) => related('same chain as', inner, (ball, other) => ball.chain === other.chain)),
  ),
}));

function without(balls, others) {
  return balls.filter((ball) => !others.includes(ball));
}

function related(words, inner, holds) {
  function find(balls, gap) {
    const others = inner.find(balls, gap);
    return balls.filter((ball) => others.some((other) => holds(ball, other, gap)));
  }
  return { text: `${words} ${inner.text}`, find };
}

test.each(BOXES)('any query finds what a naive search does, stored or in live parts: box %#', async (box) => {
  const balls = ballsOf(90, 7);
  const gap = balls.map((from) => balls.map((to) => distance(from.point, to.point, box)));
  const parts = [balls.slice(0, 31), balls.slice(31, 32), balls.slice(32)].map((some) =>
    frameOfBalls(some, box),
  );
  const stored = await createMemoryBlobs().store([frameOfBalls(balls, box)], description);
  const selected = [4, 50].map((id) => ballsWithIds(async () => idColumn([id])));
  const scopes = await Promise.all(
    [stored.dataset, accumulatedDataset(accumulate(parts, description))].map((dataset) => scopeOf(dataset)),
  );
  const property = fc.asyncProperty(queries, async ({ text, find }) => {
    const expected = find(balls, gap).map(({ row }) => row);
    for (const scope of scopes)
      expect(await matchingIds(text, { ...scope, selected }), text).toEqual(expected);
  });
  await fc.assert(property, { seed: 21, numRuns: 250 });
});

describe('a frame of several chunks', async () => {
  const balls = ballsOf(70_000, 9);
  const moved = balls.map((ball) => ({ ...ball, point: ball.point.map((coordinate) => coordinate + 0.001) }));
  const { dataset } = await createMemoryBlobs().store(
    [balls, moved].map((own) => frameOfBalls(own)),
    description,
  );
  const [first, second] = await Promise.all([0, 1].map((index) => scopeOf(dataset, index)));
  const match = (query, scope) =>
    matchPredicate(parseQuery(query, vocabularyOf(scope.frame, description)), scope);

  test.each([
    [0.9, 40],
    [0.2, 6000],
  ])('has its residues and neighbours found across them: within %d of %d balls', async (reach, count) => {
    const sorted = balls.slice(0, count).sort((a, b) => a.point[0] - b.point[0]);
    const slabs = Array.from({ length: 17 }, (_, slab) =>
      sorted.filter(({ point }) => Math.abs(point[0] + 2.5 - slab) <= 0.5 + reach),
    );
    const isNear = ({ point }) =>
      slabs[Math.floor(point[0] + 3)].some(
        ({ point: other }) =>
          Math.abs(point[1] - other[1]) <= reach &&
          Math.hypot(...point.map((value, axis) => value - other[axis])) <= reach,
      );
    const groups = new Set(balls.filter(isNear).map(({ group }) => group));
    const expected = balls.filter(({ group }) => groups.has(group)).map(({ row }) => row);
    expect((await matchingIds(`same residue as within ${reach} of row < ${count}`, first)).join()).toBe(
      expected.join(),
    );
  });

  test('gives a local query one chunk without the others, and no column that is ruled out', async () => {
    const read = [];
    const load = (piece) => {
      read.push(piece.key);
      return piece.load();
    };
    const matches = match('water and heat > 1 or chain Z', { ...first, source: { ...first.source, load } });
    await matches.mask(1).load();
    const stored = read.filter((key) => !key.includes(':'));
    expect(stored).toEqual(['residue', 'heat'].map((name) => first.frame.column(name, 1).key));
  });

  test.each([
    ['water', true, false],
    ['same residue as heat > 1', false, false],
    ['z > 1', true, true],
    ['within 1 of row 0', false, true],
  ])('keeps the key of "%s" from frame to frame unless it reads coordinates', (query, local, spatial) => {
    const [before, after] = [first, second].map((scope) => match(query, scope));
    expect(before).toMatchObject({ local, spatial });
    expect(before.mask(0).key !== after.mask(0).key).toBe(spatial);
    expect(before.mask(0).key).not.toBe(match(`not ${query}`, first).mask(0).key);
  });

  test('answers filters built without text, with float32 bounds and missing values', async () => {
    const filters = allOf(inRange('heat', [0.7, 0.1]), not(withLabels('number', ['2', ''])));
    const expected = balls.filter(({ heat, number }) => heat >= 0.1 && heat <= 0.7 && number !== 2);
    expect(await countMatches(filters, first)).toBe(expected.length);
    expect(await countMatches(inRange('absent', [0, 1]), first)).toBe(0);
  });

  test('stops when it is given up', async () => {
    const leaving = new AbortController();
    const counting = countMatches('within 1 of water', { ...first, signal: leaving.signal });
    leaving.abort(new Error('Left.'));
    await expect(counting).rejects.toThrow('Left.');
  });
});

test('coinciding balls, far strays and an endless reach are no trouble to "within"', async () => {
  const points = [...Array(100).fill([1, 1, 1]), [1e300, 0, 0], [2, 1, 1]];
  const scope = await scopeOf(datasetOfFrame(frameOf(points), describeAs('table')));
  expect(await countMatches('within 0 of row 0', scope)).toBe(100);
  expect(await countMatches('within 1 of row 0 to 100', scope)).toBe(102);
  expect(await countMatches('within 1e999 of row 0', scope)).toBe(102);
  expect(await countMatches('within 5 of none', scope)).toBe(0);
});

describe('texts that are too many to list', async () => {
  const codes = Array.from({ length: 3000 }, (_, row) => `k${row.toString(4)}-a`);
  const columns = { code: codes, kind: codes.map((_, row) => `kind ${row % 3}`) };
  const { dataset } = await createMemoryBlobs().store(
    [frameOf(randomPoints(codes.length), columns)],
    describeAs('table'),
  );
  const scope = await scopeOf(dataset);

  test('are not read for a search that their characters cannot spell', async () => {
    const read = [];
    const load = (piece) => read.push(piece.key) && piece.load();
    expect(await countMatches('"kind 1"', { ...scope, source: { ...scope.source, load } })).toBe(1000);
    expect(read).toEqual([scope.frame.column('kind', 0).key]);
  });

  test('give every search what they would without their characters', async () => {
    const frame = { ...scope.frame, columns: scope.frame.columns.map(({ characters, ...rest }) => rest) };
    const piece = fc.constantFrom(...'kK\u212a0134-aAz*?', '[a-c]', '[!0-3]', '[x-z]', '[', 'k3', '-a');
    const text = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(''));
    const property = fc.asyncProperty(text, async (wanted) => {
      for (const query of [`"${wanted}"`, `code == "${wanted}"`, `code > "${wanted}"`])
        expect(await countMatches(query, scope)).toBe(await countMatches(query, { ...scope, frame }));
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
  });
});

test('a ball has a query of its own where ids repeat, or a column has taken the word', async () => {
  const points = randomPoints(3);
  for (const [columns, roles, id] of [
    [{ id: [7, 7, 1] }, { id: 'id' }, 1],
    [{ id: [7, 7, 1] }, {}, 1],
    [{ id: [7, 7, 1], code: ['a', 'a*', 'A*'] }, { id: 'code' }, 'a*'],
  ] as const) {
    const { dataset } = await createMemoryBlobs().store(
      [frameOf(points, columns)],
      describeAs('table', roles),
    );
    const scope = await scopeOf(dataset);
    const found = await findMatches(ballQuery(scope.frame, scope.source.dataset.description, id), scope);
    expect([found.count, columnValue(await found.ids(), 0)]).toEqual([1, id]);
  }
});
