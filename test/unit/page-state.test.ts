import { describe, expect, it } from 'vitest';
import { DEFAULT_CAMERA } from '#shared/projection/fit';
import { parseLink } from '#shared/protocol/link';
import { formatAddress, readAddress } from '../../client/state/browser/address.ts';
import { makeWayFor } from '../../client/state/private-changes.ts';
import { countOf, formatCount } from '../../client/widgets/counts.ts';

describe('an address', () => {
  const link = { base: 'https://hub.test/user/a/proxy/8080/', room: 'abc', secret: 'vSecret' };

  it('carries an exact camera and frame, and stays a link that scripts can use', () => {
    const camera = {
      ...DEFAULT_CAMERA,
      position: [637_012.345678, -1e21, 3e-9],
      pan: -1.25,
      fov: 0.5,
      near: -2,
    };
    const address = formatAddress(link, { camera, frame: 0 }, true);
    expect(readAddress(address)).toMatchObject({ ...link, embed: true, opening: { camera, frame: 0 } });
    expect(parseLink(address)).toEqual(link);
  });

  it('takes options that were added after the key', () => {
    const address = readAddress(`${formatAddress(link, { view: 'v1' })}&embed&renderer=cpu`);
    expect(address).toMatchObject({
      secret: 'vSecret',
      embed: true,
      renderer: 'cpu',
      opening: { view: 'v1' },
    });
  });

  it.each(['1_2_3', '0_0_0_0_0_0_0_0.7__0', '0_0_x_5_0_0_0_0.7__0', '0_0_0_5_0_0_0_9__0'])(
    'ignores the broken camera %s',
    (camera) => {
      expect(readAddress(`${formatAddress(link)}&camera=${camera}&frame=-1`).opening).toEqual({});
    },
  );
});

describe('private changes', () => {
  const patch = (id: string, fields: object) => ({ type: 'patch', collection: 'styles', id, fields });

  it('give way field by field', () => {
    const other = patch('b', { opacity: 0.2 });
    const kept = makeWayFor([patch('a', { opacity: 0.5, scale: 2 }), other], [patch('a', { opacity: 1 })]);
    expect(kept).toEqual([patch('a', { scale: 2 }), other]);
    expect(kept[1]).toBe(other);
  });

  it('do not pile up', () => {
    expect(makeWayFor([patch('a', { scale: 2 })], [patch('a', { scale: 3 })])).toEqual([]);
  });

  it("let a newer field through a view's whole style", () => {
    const put = { type: 'put', collection: 'styles', id: 'a', value: { scale: 2, opacity: 0.5 } };
    expect(makeWayFor([put], [patch('a', { scale: 3 })])).toEqual([
      { ...put, value: { scale: 3, opacity: 0.5 } },
    ]);
  });
});

it('says counts as people do', () => {
  expect([2713, 45_200, 999_600, 1_040_000, 12_300_000].map(formatCount)).toEqual([
    '2,713',
    '45k',
    '1.0M',
    '1.0M',
    '12M',
  ]);
  expect([countOf(1, 'ball'), countOf(0, 'ball')]).toEqual(['1 ball', '0 balls']);
});
