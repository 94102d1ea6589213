import { hasPointer } from '#shared/protocol/motion';
import { ROLES } from '#shared/room/document';
import type { Crowd, Member } from './member.ts';

/** Up to this many viewers, all are on show. */
export const SMALL_ROOM = 24;
/** A lecture needs only enough for a row of avatars. */
const SHOWN_IN_LECTURE = 8;
/** Leaders are on show even in a crowd, up to this many. */
const MOST_LEADERS = 64;

/** Times in milliseconds. */
export interface Rate {
  /** Between the frames that carry their motion, or null when none does. */
  interval: number | null;
  pace: number;
  lag: number;
}

export const UNSEEN_RATE: Rate = { interval: null, pace: 1000, lag: 0 };
const GLANCED_RATE: Rate = { interval: 200, pace: 200, lag: 450 };

export interface Census {
  count: number;
  /** Those on show. */
  shown: Map<Member, Rate>;
  /** For each viewer who has any: those who follow them, directly or through others. */
  followers: Map<string, number>;
  /** Those who must stop following, for there to be no cycle. */
  cut: Member[];
}

/** Each frame costs a write for every viewer, so a crowd gets fewer, as far as a lag of 160 ms hides it. */
function watchedRate(count: number): Rate {
  const interval = count > 500 ? 100 : count > 100 ? 50 : 33;
  return { interval, pace: 33, lag: interval + 60 };
}

function countFollowers(
  members: ReadonlyMap<string, Member>,
  crowds: readonly Crowd[],
): Pick<Census, 'followers' | 'cut'> {
  const followers = new Map<string, number>();
  const add = (counts: Map<string, number>, id: string | null, count: number): void => {
    if (id && members.has(id)) counts.set(id, (counts.get(id) ?? 0) + count);
  };
  const leaderOf = (id: string): string => members.get(id)?.profile.following ?? '';
  for (const { profile } of members.values()) add(followers, profile.following, 1);
  for (const [id, count] of crowds.flatMap(({ following }) => following)) add(followers, id, count);

  // A leader passes their followers up the chain once every leader below them has. Only cycles never get there.
  const waitingFor = new Map([...followers.keys()].map((id) => [id, 0]));
  for (const id of followers.keys()) add(waitingFor, leaderOf(id), 1);
  const ready = [...waitingFor.keys()].filter((id) => waitingFor.get(id) === 0);
  for (const id of ready) {
    const leader = leaderOf(id);
    waitingFor.delete(id);
    add(followers, leader, followers.get(id) ?? 0);
    add(waitingFor, leader, -1);
    if (waitingFor.get(leader) === 0) ready.push(leader);
  }

  // The newest wish wins: whoever it points at stops following, and leads.
  const cut: Member[] = [];
  for (const start of waitingFor.keys()) {
    const cycle: Member[] = [];
    for (let id = start; waitingFor.delete(id); id = leaderOf(id)) cycle.push(members.get(id) as Member);
    const [newest] = cycle.toSorted((a, b) => b.followedAt - a.followedAt || a.id.localeCompare(b.id));
    cut.push(cycle[(cycle.indexOf(newest) + 1) % cycle.length]);
  }
  return { followers, cut };
}

function isPointing({ motion }: Member): boolean {
  return motion !== null && hasPointer(motion);
}

/** Lower is shown sooner. */
function rankOf(member: Member): number {
  return ROLES.indexOf(member.role) - (isPointing(member) || member.profile.preview ? ROLES.length : 0);
}

/** Decides who is on show, and how often their motion is sent. Every node comes to the same answer. */
export function takeCensus(
  members: ReadonlyMap<string, Member>,
  crowds: readonly Crowd[],
  presenter: string | undefined,
  forcedInterval: number | null,
): Census {
  const count = crowds.reduce((sum, crowd) => sum + crowd.count, members.size);
  const census = { count, shown: new Map<Member, Rate>(), ...countFollowers(members, crowds) };
  const { shown } = census;
  const forced = forcedInterval && {
    interval: forcedInterval,
    pace: forcedInterval,
    lag: forcedInterval + 60,
  };
  const watched = forced || watchedRate(count);
  const leaders = [...census.followers].sort(([, a], [, b]) => b - a).slice(0, MOST_LEADERS);
  for (const id of [presenter ?? '', ...leaders.map(([leader]) => leader)]) {
    const member = members.get(id);
    if (member) shown.set(member, watched);
  }
  const isLecture = count > SMALL_ROOM && members.has(presenter ?? '');
  for (const member of [...members.values()].sort(
    (a, b) => rankOf(a) - rankOf(b) || a.joinedAt - b.joinedAt,
  )) {
    if (shown.has(member)) continue;
    if (forced && member.motion) shown.set(member, forced);
    else if (shown.size < (isLecture ? SHOWN_IN_LECTURE : SMALL_ROOM) || count <= SMALL_ROOM) {
      shown.set(member, isLecture ? UNSEEN_RATE : isPointing(member) ? watched : GLANCED_RATE);
    }
  }
  return census;
}
