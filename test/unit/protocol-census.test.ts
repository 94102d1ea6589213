import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backoff } from '#shared/async/backoff';
import { takeCensus } from '../../server/rooms/presence/census.ts';

function roomOf(leaders: (number | null)[]) {
  return new Map(
    leaders.map((leader, index) => {
      const profile = {
        name: '',
        colour: '#000000',
        following: leader === null ? null : `v${leader}`,
        preview: null,
      };
      return [
        `v${index}`,
        { id: `v${index}`, role: 'view', profile, joinedAt: index, followedAt: index, motion: null },
      ];
    }),
  );
}

test('P5: whoever follows whom, the cuts leave no cycle, and the counts match a walk up every chain', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(12)), { maxLength: 12 }), (leaders) => {
      const members = roomOf(leaders);
      for (const member of takeCensus(members, [], undefined, null).cut) member.profile.following = null;
      const walked = new Map();
      for (const member of members.values()) {
        let steps = 0;
        for (let up = members.get(member.profile.following); up; up = members.get(up.profile.following)) {
          expect(steps++).toBeLessThan(members.size);
          walked.set(up.id, (walked.get(up.id) ?? 0) + 1);
        }
      }
      expect(takeCensus(members, [], undefined, null)).toMatchObject({ cut: [], followers: walked });
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("P4: in a crowd the leaders are on show whenever they joined, and other nodes' crowds count", () => {
  const members = roomOf(Array.from({ length: 1000 }, (_, index) => (index < 500 ? 999 : null)));
  const { shown, count, followers } = takeCensus(
    members,
    [{ count: 40, following: [['v998', 30]] }],
    undefined,
    null,
  );

  expect([count, shown.size, [...followers]]).toEqual([
    1040,
    24,
    [
      ['v999', 500],
      ['v998', 30],
    ],
  ]);
  expect(shown.get(members.get('v998')).interval).toBe(100);
});

test('C6: the wait before trying again is spread widely, grows, and stays under 8 s', () => {
  const waits = (failures: number) => Array.from({ length: 1000 }, () => backoff(failures));

  expect(Math.max(...waits(0)) / Math.min(...waits(0))).toBeGreaterThan(3);
  expect(Math.min(...waits(4))).toBeGreaterThan(Math.max(...waits(0)));
  expect(Math.max(...waits(2000))).toBeLessThanOrEqual(8000);
});
