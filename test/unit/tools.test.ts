import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { idColumn } from '#shared/data/id-finder';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { composeView } from '#shared/projection/view';
import { toggleIds, uniteIds } from '#shared/query/id-sets';
import { frameAt } from '#shared/room/clock';
import { declutter } from '../../client/tools/common/declutter.ts';
import { linePath } from '../../client/tools/measure/lines.ts';
import { adjusted, isPlaying, played, stepped } from '../../client/tools/time/playback.ts';
import { valuesOf } from '../support/scenes.ts';

describe('sets of ids', () => {
  const ids = fc.oneof(
    fc.uniqueArray(fc.integer({ min: -5, max: 30 })),
    fc.uniqueArray(fc.constantFrom(1, 2, 'a', 'b', '9007199254740993')),
  );
  const texts = (values) => values.map(String).sort();

  it('unite to each id once, whatever their kinds', () => {
    fc.assert(
      fc.property(ids, ids, (first, second) => {
        const united = valuesOf(uniteIds(idColumn(first), idColumn(second)));
        expect(texts(united)).toEqual(texts([...new Set([...first, ...second])]));
      }),
      { seed: 1 },
    );
  });

  it('toggle one id in and out, also among 64-bit ids', () => {
    const large = { kind: 'bigint', values: BigInt64Array.of(7n, 9007199254740993n) };
    expect(valuesOf(toggleIds(large, idColumn(['9007199254740993'])))).toEqual([7]);
    expect(toggleIds(large, idColumn([8])).values).toEqual(BigInt64Array.of(7n, 9007199254740993n, 8n));
  });
});

it('keeps labels apart, within their limit, and counts those that each covers', () => {
  const spots = [0, 5, 9, 100, 200, 105].map((x) => ({ x, y: 0 }));
  expect(declutter(spots, { width: 10, height: 10, limit: 2 })).toEqual([
    { x: 0, y: 0, covered: 2 },
    { x: 100, y: 0, covered: 1 },
  ]);
});

describe("a measurement's line", () => {
  const camera = { ...DEFAULT_CAMERA, pan: 0, pitch: 0, tilt: 0, focalLength: 100, fov: Math.PI / 2 };
  const view = composeView(camera, { width: 200, height: 200 }, '-y');

  it('joins its balls', () => {
    expect(
      linePath(view, [
        [0, 0, 0],
        [50, 0, 0],
        [50, 20, 0],
      ]),
    ).toBe('M100.0 100.0L150.0 100.0M150.0 100.0L150.0 120.0');
  });

  it('leaves the picture on the right side when one ball is behind the eye', () => {
    expect(
      linePath(view, [
        [10, 0, 0],
        [10, 0, -500],
      ]),
    ).toBe('M110.0 100.0L200.0 100.0');
  });

  it('is nothing when both are behind the eye or off the picture', () => {
    expect(
      linePath(view, [
        [0, 0, -200],
        [10, 0, -500],
      ]),
    ).toBe('');
    expect(
      linePath(view, [
        [500, 0, 0],
        [900, 0, 0],
      ]),
    ).toBe('');
  });
});

describe('playback', () => {
  const moment = (playback, now = 0) => ({
    playback: { frame: 0, rate: 0, at: 0, loop: false, ...playback },
    frameCount: 10,
    now,
  });

  it('stops at the end without a loop, and then plays from the start', () => {
    const ended = moment({ rate: 10 }, 5000);
    expect(isPlaying(ended)).toBe(false);
    expect(played(ended, 10)).toMatchObject({ frame: 0, rate: 10, at: 5000 });
    expect(adjusted(ended, { loop: true })).toMatchObject({ frame: 9, rate: 0 });
  });

  it('steps around the ends only with a loop', () => {
    expect(stepped(moment({}), -1).frame).toBe(0);
    expect(stepped(moment({ loop: true }), -1).frame).toBe(9);
    expect(stepped(moment({ rate: 10 }, 450), 1)).toMatchObject({ frame: 5, rate: 0 });
  });

  it('changes speed with no jump', () => {
    const faster = adjusted(moment({ rate: 10, loop: true }, 1250), { rate: 20 });
    expect([frameAt(faster, 10, 1250), frameAt(faster, 10, 1350)]).toEqual([2.5, 4.5]);
  });
});
