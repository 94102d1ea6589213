import { FIELD, motionFromJson } from '#shared/protocol/motion';
import type { Crowd, Member } from './member.ts';

/** A node's viewers in a room. Its size does not grow with theirs: those not on show are only counted. */
export interface Summary {
  members: Member[];
  crowd: Crowd;
}

/** The viewers on other nodes, for as long as those nodes keep saying so. */
export class RemoteViewers {
  readonly #nodes = new Map<string, Summary & { heardAt: number }>();

  get crowds(): Crowd[] {
    return [...this.#nodes.values()].map(({ crowd }) => crowd);
  }

  /** The last active comes last. A viewer may have tabs on several nodes, or linger on one that they have left. */
  get members(): Member[] {
    return [...this.#nodes.values()]
      .flatMap(({ members }) => members)
      .sort((a, b) => a.activeAt - b.activeAt);
  }

  find(node: string, id: string): Member | undefined {
    return this.#nodes.get(node)?.members.find((member) => member.id === id);
  }

  /** Gives those whose motion is news, as when a message with it was lost. */
  update(node: string, { members, crowd }: Summary): Member[] {
    const moved: Member[] = [];
    const kept = members.map((told) => {
      const known = this.find(node, told.id);
      const motion = told.motion && motionFromJson(told.motion);
      if (known && motion?.[FIELD.time] !== known.motion?.[FIELD.time]) moved.push(known);
      return Object.assign(known ?? told, told, { motion });
    });
    if (members.length + crowd.count === 0) this.#nodes.delete(node);
    else this.#nodes.set(node, { members: kept, crowd, heardAt: performance.now() });
    return moved;
  }

  /** Says whether any node had been silent for that long. */
  expire(age: number): boolean {
    const silent = [...this.#nodes].filter(([, { heardAt }]) => performance.now() - heardAt > age);
    for (const [node] of silent) this.#nodes.delete(node);
    return silent.length > 0;
  }
}
