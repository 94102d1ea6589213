import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sum } from 'd3-array';
import { postJson, readJson } from '#shared/sync/api';
import { setUpTools, TOOLS } from '../../support/python.ts';
import { DUMP_FRAMES, type InputName } from './inputs.ts';
import { layerOf, runCommand, type Stage, type Trial, timed } from './stage.ts';

/** A layer's method, with its arguments in the SDK and Python, and its request over HTTP. */
interface Question {
  words: unknown[];
  options?: object;
  path?: string;
  body: object;
}

let asked = 0;

/** Each query is new, so that no answer is cached. */
const fresh = (query: string): string => `${query} and x > ${-1000 - ++asked}`;

const WAYS: Record<string, (stage: Stage, method: string, question: Question) => Promise<[number, unknown]>> =
  {
    sdk: (stage, method, { words, options }) => timed(() => layerOf(stage)[method](...words, options)),
    http: (stage, method, { path = method, body }) =>
      timed(() =>
        readJson(stage.script.client.request(`layers/${layerOf(stage).id}/${path}`, postJson(body))),
      ),
    async python({ host }, method, { words, options = {} }) {
      await setUpTools();
      const { stdout } = await promisify(execFile)(
        join(TOOLS, 'bin/python'),
        [
          join(import.meta.dirname, 'ask.py'),
          host.link,
          method,
          JSON.stringify(words),
          JSON.stringify(options),
        ],
        {
          env: { ...process.env, PYTHONPATH: join(import.meta.dirname, '../../../client/python') },
          maxBuffer: 2 ** 30,
        },
      );
      return JSON.parse(stdout);
    },
  };

/** A row for each way to ask. `found` takes the number to check from the answer. */
function inEachWay(
  method: string,
  ask: () => Question,
  found: (answer) => number,
  expected: (stage: Stage) => number,
): Record<string, Trial> {
  const rows = Object.entries(WAYS).map(([name, way]) => [
    `${method}/${name}`,
    async (stage: Stage) => {
      const [milliseconds, answer] = await way(stage, method, ask());
      assert.equal(found(answer), expected(stage));
      return milliseconds;
    },
  ]);
  return Object.fromEntries(rows);
}

function byCommand(
  words: (stage: Stage) => string[],
  found: (output: string) => number,
  expected: (stage: Stage) => number,
): Trial {
  return async (stage) => {
    const [milliseconds, output] = await timed(() => runCommand(...words(stage)));
    assert.equal(found(output), expected(stage));
    return milliseconds;
  };
}

const poor = ({ counts }: Stage): number => counts.poor;
const poorRows = (): string => fresh('quality <= 0.25');
const rowsIn = (csv: string): number => csv.trimEnd().split('\n').length - 1;
const SLICE = { from: [-99, -99], to: [99, 99], width: 200 };

/** What a script or a command asks about a room that has no viewer. */
export const QUESTIONS: Partial<Record<InputName, Record<string, Trial>>> = {
  'table.csv': {
    ...inEachWay(
      'count',
      (where = poorRows()) => ({ words: [where], body: { where } }),
      (answer) => answer.count ?? answer,
      poor,
    ),
    'count/cli': byCommand(
      ({ host }) => ['select', host.link, '--count', '--where', poorRows()],
      Number,
      poor,
    ),
    ...inEachWay(
      'rows',
      (where = poorRows()) => ({ words: [where], path: 'balls.json', body: { where } }),
      ({ ids }) => ids.length,
      poor,
    ),
    'rows/cli': byCommand(({ host }) => ['select', host.link, '--where', poorRows()], rowsIn, poor),
    ...inEachWay(
      'distribution',
      (selected = poorRows()) => ({
        words: ['score'],
        options: { selected },
        body: { column: 'score', selected },
      }),
      ({ selected }) => sum(selected),
      poor,
    ),
    ...inEachWay(
      'makeup',
      (selected = poorRows()) => ({ words: [], options: { selected }, body: { selected } }),
      ({ selected }) => selected,
      poor,
    ),
    ...inEachWay(
      'section',
      (where = poorRows()) => ({ words: [SLICE], options: { where }, body: { ...SLICE, where } }),
      ({ count }) => count,
      poor,
    ),
  },
  'gas.dump': {
    ...inEachWay(
      'series',
      (quantity = { of: 'mean', column: 'x', where: fresh('all') }) => ({
        words: [quantity],
        body: { quantity },
      }),
      ({ values }) => values.filter(Boolean).length,
      () => DUMP_FRAMES,
    ),
    'series/cli': byCommand(
      ({ host }) => ['measure', host.link, '--at', 'id == 7', '--at', 'id == 10'],
      rowsIn,
      () => DUMP_FRAMES,
    ),
  },
};
