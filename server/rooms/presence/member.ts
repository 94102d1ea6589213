import type { Profile, Standing } from '#shared/protocol/messages';
import { FIELD, isSamePose, type Motion } from '#shared/protocol/motion';
import type { Role } from '#shared/room/document';
import type { Peer } from '../peer.ts';

/** A viewer in a room, on this node or another. */
export interface Member {
  id: string;
  role: Role;
  profile: Profile;
  joinedAt: number;
  /** When they began to follow whom they follow. */
  followedAt: number;
  motion: Motion | null;
  /** Whether the motion is to be passed on unrounded. */
  exact: boolean;
}

export interface LocalMember extends Member {
  /** More than one when a tab is duplicated, or while a reload overlaps. */
  peers: Peer[];
  standing: Standing;
}

/** The viewers who are not on show, who matter only by their number. */
export interface Crowd {
  count: number;
  /** How many of them follow each viewer. */
  following: [leader: string, count: number][];
}

/** After this long, motion is a jump and not part of a drag. */
const JUMP = 1000;

export function setMotion(member: Member, motion: Motion): void {
  const last = member.motion;
  member.exact = !last || isSamePose(last, motion) || motion[FIELD.time] - last[FIELD.time] > JUMP;
  member.motion = motion;
}

export function crowdOf(members: readonly Member[]): Crowd {
  const following = new Map<string, number>();
  for (const { profile } of members) {
    if (profile.following) following.set(profile.following, (following.get(profile.following) ?? 0) + 1);
  }
  return { count: members.length, following: [...following] };
}
