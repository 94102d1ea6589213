import { Throttle } from '#shared/async/throttle';
import type { Profile, Standing } from '#shared/protocol/messages';
import { hasPointer, type Motion } from '#shared/protocol/motion';
import { type Change, isEditor, type Role } from '#shared/room/document';
import { type Peer, packet } from '../peer.ts';
import { SMALL_ROOM, takeCensus, UNSEEN_RATE } from './census.ts';
import { resolveColours } from './colours.ts';
import { crowdOf, type LocalMember, type Member, setMotion, strongestRole } from './member.ts';
import { RemoteViewers, type Summary } from './remote-viewers.ts';
import { RosterFeed } from './roster-feed.ts';

export const NO_STANDING: Standing = { followers: 0, pace: UNSEEN_RATE.pace };

/** Previews pass no rule on who may write what, so they hold only what any editor may change. */
function isPreviewable(change: Change): boolean {
  if (change.type === 'settings') return !('name' in change.fields || 'presenter' in change.fields);
  return change.collection === 'styles' || change.collection === 'layers';
}

interface Surroundings {
  peers: ReadonlySet<Peer>;
  motionInterval: number | null;
  presenter(): string | undefined;
  /** Called after each census. */
  counted(): void;
}

/** The viewers in a room: who they are, whom they follow, and where they look. */
export class Audience {
  readonly roster: RosterFeed;
  readonly remote = new RemoteViewers();
  readonly #around: Surroundings;
  readonly #local = new Map<string, LocalMember>();
  /** A census takes time in proportion to the crowd, and so does the wait for the next. The viewer who makes a crowd is counted at once. */
  readonly #census = new Throttle(
    () => this.#count(),
    () => (this.#local.size <= SMALL_ROOM + 1 ? 0 : 30 + this.#local.size / 10),
  );
  /** The viewers who count by what another node says of them. */
  #elsewhere = new Map<string, Member>();
  #remoteCount = 0;

  constructor(around: Surroundings) {
    this.#around = around;
    this.roster = new RosterFeed(around.peers);
  }

  /** Exact for this node's own viewers, even between censuses. */
  get count(): number {
    return this.#local.size + this.#remoteCount;
  }

  member(id: string): LocalMember | undefined {
    return this.#local.get(id);
  }

  /** Their strongest role on any node, or undefined if they are away. */
  roleOf(id: string): Role | undefined {
    const here = this.#local.get(id)?.peers ?? [];
    return strongestRole([...here, ...this.remote.members.filter((member) => member.id === id)]);
  }

  /** Call it before the peer is among the room's, and welcome them with what it leaves. */
  join(peer: Peer, profile: Profile): LocalMember {
    const now = Date.now();
    const { motionInterval } = this.#around;
    const member: LocalMember = this.#local.get(peer.viewer) ?? {
      id: peer.viewer,
      role: peer.role,
      profile,
      joinedAt: now,
      followedAt: now,
      colouredAt: now,
      activeAt: now,
      motion: null,
      exact: true,
      peers: [],
      standing: motionInterval ? { followers: 0, pace: motionInterval } : NO_STANDING,
    };
    this.#local.set(member.id, member);
    member.role = strongestRole([...member.peers, peer]) ?? peer.role;
    this.setProfile(member, profile, peer);
    member.peers.push(peer);
    return member;
  }

  leave(member: LocalMember, peer: Peer): void {
    member.peers = member.peers.filter((other) => other !== peer);
    member.role = strongestRole(member.peers) ?? member.role;
    if (member.peers.length === 0) this.#local.delete(member.id);
    member.profile = { ...member.profile, preview: null };
    this.recount();
  }

  setProfile(member: LocalMember, profile: Profile, { role }: Peer): void {
    member.activeAt = Date.now();
    if (profile.following !== member.profile.following) member.followedAt = member.activeAt;
    if (profile.colour !== member.profile.colour) member.colouredAt = member.activeAt;
    member.profile = {
      ...profile,
      preview: isEditor(role) ? (profile.preview?.filter(isPreviewable) ?? null) : null,
    };
    this.recount();
  }

  move(member: Member, motion: Motion): void {
    const last = member.motion;
    setMotion(member, motion);
    const isCounted = member === (this.#elsewhere.get(member.id) ?? this.#local.get(member.id));
    if (isCounted) this.roster.moved(member);
    if (!isCounted || !last || hasPointer(last) !== hasPointer(motion)) this.recount();
  }

  recount(): void {
    this.#census.request();
  }

  summary(): Summary {
    const members: LocalMember[] = [];
    const others: LocalMember[] = [];
    for (const member of this.#local.values())
      (this.roster.isShown(member.id) ? members : others).push(member);
    const told = members.map(({ peers, standing, ...member }) => member);
    return { members: told, crowd: crowdOf(others) };
  }

  close(): void {
    this.#census.cancel();
    this.roster.close();
  }

  #count(): void {
    const { members, crowds } = this.remote;
    const isLater = ({ id, activeAt }: Member): boolean => activeAt > (this.#local.get(id)?.activeAt ?? 0);
    this.#elsewhere = new Map(members.filter(isLater).map((member) => [member.id, member]));
    const everyone = this.#elsewhere.size > 0 ? new Map([...this.#local, ...this.#elsewhere]) : this.#local;
    const census = takeCensus(everyone, crowds, this.#around.presenter(), this.#around.motionInterval);
    const cut = census.cut.flatMap((member) => this.#ownOf(member) ?? []);
    if (cut.length > 0) {
      for (const member of cut) this.#unfollow(member);
      this.#count();
      return;
    }
    this.#remoteCount = census.count - this.#local.size;
    for (const [member, colour] of resolveColours(census.shown.keys())) this.#recolour(member, colour);
    this.roster.show(census);
    for (const member of this.#local.values()) {
      const followers = census.followers.get(member.id) ?? 0;
      const pace =
        this.#around.motionInterval ??
        (census.shown.get(everyone.get(member.id) ?? member) ?? UNSEEN_RATE).pace;
      if (followers === member.standing.followers && pace === member.standing.pace) continue;
      member.standing = { followers, pace };
      for (const peer of member.peers) peer.send(packet({ type: 'standing', followers, pace }));
    }
    this.#around.counted();
  }

  #ownOf(member: Member): LocalMember | undefined {
    const own = this.#local.get(member.id);
    return own === member ? own : undefined;
  }

  /** Another node's viewer is left to that node. */
  #recolour(member: Member, colour: string): void {
    const own = this.#ownOf(member);
    if (!own) return;
    own.profile = { ...own.profile, colour };
    own.colouredAt = Date.now();
    for (const peer of own.peers) peer.send(packet({ type: 'recolour', colour }));
  }

  #unfollow(member: LocalMember): void {
    const message = packet({ type: 'unfollow', viewer: member.profile.following ?? '' });
    member.profile = { ...member.profile, following: null };
    for (const peer of member.peers) peer.send(message);
  }
}
