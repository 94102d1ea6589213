import { Throttle } from '#shared/async/throttle';
import type { Profile, Standing } from '#shared/protocol/messages';
import { hasPointer, type Motion } from '#shared/protocol/motion';
import { type Peer, packet } from '../peer.ts';
import { SMALL_ROOM, takeCensus, UNSEEN_RATE } from './census.ts';
import { crowdOf, type LocalMember, type Member, setMotion } from './member.ts';
import { RemoteViewers, type Summary } from './remote-viewers.ts';
import { Stage } from './stage.ts';

export const NO_STANDING: Standing = { followers: 0, pace: UNSEEN_RATE.pace };

interface Surroundings {
  peers: ReadonlySet<Peer>;
  motionInterval: number | null;
  presenter(): string | undefined;
  /** Called after each census. */
  counted(): void;
}

/** The viewers in a room: who they are, whom they follow, and where they look. */
export class Audience {
  readonly stage: Stage;
  readonly remote = new RemoteViewers();
  readonly #around: Surroundings;
  readonly #local = new Map<string, LocalMember>();
  /** A census takes time in proportion to the crowd, and so does the wait for the next. The viewer who makes a crowd is counted at once. */
  readonly #census = new Throttle(
    () => this.#count(),
    () => (this.#local.size <= SMALL_ROOM + 1 ? 0 : 30 + this.#local.size / 10),
  );
  #elsewhere = new Map<string, Member>();
  #remoteCount = 0;

  constructor(around: Surroundings) {
    this.#around = around;
    this.stage = new Stage(around.peers);
  }

  /** Exact for this node's own viewers, even between censuses. */
  get count(): number {
    return this.#local.size + this.#remoteCount;
  }

  member(id: string): LocalMember | undefined {
    return this.#local.get(id);
  }

  has(id: string): boolean {
    return this.#local.has(id) || this.#elsewhere.has(id);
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
      motion: null,
      exact: true,
      peers: [],
      standing: motionInterval ? { followers: 0, pace: motionInterval } : NO_STANDING,
    };
    this.#local.set(member.id, member);
    member.role = peer.role;
    this.setProfile(member, profile, peer);
    member.peers.push(peer);
    return member;
  }

  leave(member: LocalMember, peer: Peer): void {
    member.peers = member.peers.filter((other) => other !== peer);
    if (member.peers.length === 0) this.#local.delete(member.id);
    member.profile = { ...member.profile, preview: null };
    this.recount();
  }

  setProfile(member: LocalMember, profile: Profile, { role }: Peer): void {
    if (profile.following !== member.profile.following) member.followedAt = Date.now();
    member.profile = role === 'view' ? { ...profile, preview: null } : profile;
    this.recount();
  }

  move(member: Member, motion: Motion): void {
    const last = member.motion;
    setMotion(member, motion);
    if (member === this.#local.get(member.id) || member === this.#elsewhere.get(member.id))
      this.stage.moved(member);
    if (!last || hasPointer(last) !== hasPointer(motion)) this.recount();
  }

  recount(): void {
    this.#census.request();
  }

  summary(): Summary {
    const members: LocalMember[] = [];
    const others: LocalMember[] = [];
    for (const member of this.#local.values())
      (this.stage.isShown(member.id) ? members : others).push(member);
    const told = members.map(({ peers, standing, ...member }) => member);
    return { members: told, crowd: crowdOf(others) };
  }

  close(): void {
    this.#census.cancel();
    this.stage.close();
  }

  #count(): void {
    const { members, crowds } = this.remote;
    this.#elsewhere = new Map(
      members.filter(({ id }) => !this.#local.has(id)).map((member) => [member.id, member]),
    );
    const everyone = this.#elsewhere.size > 0 ? new Map([...this.#elsewhere, ...this.#local]) : this.#local;
    const census = takeCensus(everyone, crowds, this.#around.presenter(), this.#around.motionInterval);
    const cut = census.cut.flatMap(({ id }) => this.#local.get(id) ?? []);
    if (cut.length > 0) {
      for (const member of cut) this.#unfollow(member);
      this.#count();
      return;
    }
    this.#remoteCount = census.count - this.#local.size;
    this.stage.show(census);
    for (const member of this.#local.values()) {
      const followers = census.followers.get(member.id) ?? 0;
      const pace = this.#around.motionInterval ?? (census.shown.get(member) ?? UNSEEN_RATE).pace;
      if (followers === member.standing.followers && pace === member.standing.pace) continue;
      member.standing = { followers, pace };
      for (const peer of member.peers) peer.send(packet({ type: 'standing', followers, pace }));
    }
    this.#around.counted();
  }

  #unfollow(member: LocalMember): void {
    const message = packet({ type: 'unfollow', viewer: member.profile.following ?? '' });
    member.profile = { ...member.profile, following: null };
    for (const peer of member.peers) peer.send(message);
  }
}
