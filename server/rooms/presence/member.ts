import type { Profile, Standing } from '#shared/protocol/messages';
import { FIELD, isSamePose, type Motion } from '#shared/protocol/motion';
import { ROLES, type Role } from '#shared/room/document';
import type { Peer } from '../peer.ts';

/** A viewer in a room, on this node or another. */
export interface Member {
  id: string;
  /** The strongest of their sockets'. */
  role: Role;
  profile: Profile;
  joinedAt: number;
  /** When they began to follow whom they follow. */
  followedAt: number;
  /** When they took their colour. */
  colouredAt: number;
  /** When they last sent a profile or motion. Of one viewer's tabs on several nodes, the latest counts. */
  activeAt: number;
  motion: Motion | null;
  /** Whether the motion is to be passed on unrounded. */
  exact: boolean;
}

export interface LocalMember extends Member {
  /** One for each of their tabs. */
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
  member.activeAt = Date.now();
}

export function strongestRole(holders: readonly { role: Role }[]): Role | undefined {
  return ROLES.find((role) => holders.some((holder) => holder.role === role));
}

export function crowdOf(members: readonly Member[]): Crowd {
  const following = new Map<string, number>();
  for (const { profile } of members) {
    if (profile.following) following.set(profile.following, (following.get(profile.following) ?? 0) + 1);
  }
  return { count: members.length, following: [...following] };
}
