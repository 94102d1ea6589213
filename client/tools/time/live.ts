import { signal } from '@preact/signals';
import { holdLive, keepHistory } from '#shared/live/requests';
import type { LiveNotice } from '#shared/protocol/notices';
import { styleChange } from '../../state/restyle.ts';
import { countOf } from '../../widgets/counts.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { reporting } from '../common/tasks.ts';
import { playerOf } from './player.ts';

export const liveOf = perWorkspace((workspace) => {
  const { client, frozen } = workspace;
  // A layer that accumulates has no history to freeze or keep.
  const read = (): LiveNotice[] =>
    client.notices.filter((notice) => notice.kind === 'live').filter(({ base }) => base === null);
  const streams = signal(read());
  const keeping = signal(false);
  /** The holds that this viewer has asked for and the room has not yet announced. */
  const requested = new Map<string, number | null>();

  const heldAt = ({ layer, held }: LiveNotice): number | null => frozen.value.get(layer) ?? held;

  function holdForMe(layer: string, sequence: number | null): void {
    const next = new Map(frozen.value);
    if (sequence === null) next.delete(layer);
    else next.set(layer, sequence);
    frozen.value = next;
  }

  function catchUp(): void {
    streams.value = read();
    // The layer's next stream will have other frames.
    for (const layer of frozen.value.keys()) {
      if (!streams.value.some((stream) => stream.layer === layer)) holdForMe(layer, null);
    }
    for (const { layer, held } of streams.value) {
      if (requested.get(layer) !== held) continue;
      requested.delete(layer);
      if (frozen.value.get(layer) === held) holdForMe(layer, null);
    }
  }
  client.on('notices', catchUp);

  /** The picture holds at once. A hold for everyone then takes over, so that any editor's return to live ends it. */
  async function hold({ layer }: LiveNotice, sequence: number | null): Promise<void> {
    holdForMe(layer, sequence);
    if (workspace.audience.value === 'me') return;
    requested.set(layer, sequence);
    await reporting(workspace, 'That changed for just you', holdLive(client, layer, sequence));
    catchUp();
  }

  async function keep(stream: LiveNotice, seconds: number): Promise<void> {
    const last = heldAt(stream) ?? undefined;
    const isOnlyTrajectory = workspace.scene.frameCount <= 1;
    const { frames } = await keepHistory(client, stream.layer, { seconds, last });
    // Its last frame is the one that was on show.
    if (isOnlyTrajectory) playerOf(workspace).seek(frames - 1, 'everyone');
    workspace.say(`Kept ${countOf(frames, 'frame')} as a new layer, which shows until you return to live.`);
  }

  /** The layers that were kept from a hidden live layer, and show in its place. */
  function standInsFor({ layer }: LiveNotice): string[] {
    void workspace.sceneVersion.value;
    const { styles } = workspace.document.value;
    if (!styles[layer]?.hidden) return [];
    return workspace.scene.layers
      .filter(({ id, dataset }) => dataset.description.recording?.layer === layer && !styles[id]?.hidden)
      .map(({ id }) => id);
  }

  function resume(stream: LiveNotice): void {
    const standIns = standInsFor(stream).map((id) => styleChange(id, { hidden: true }));
    const isBlank = workspace.scene.layers.every(({ style }) => style.hidden);
    if (standIns.length > 0 || isBlank)
      workspace.change([styleChange(stream.layer, { hidden: false }), ...standIns]);
    void hold(stream, null);
  }

  return {
    streams,
    keeping,
    heldAt,
    isReplaced: (stream: LiveNotice): boolean => standInsFor(stream).length > 0,
    hold,
    holdForMe,
    /** Freezes every stream, so that the layers of several scripts stay together. */
    freeze(): void {
      for (const stream of streams.value)
        void hold(stream, workspace.feed.shown.get(stream.layer)?.sequence ?? stream.newest);
    },
    resume(): void {
      for (const stream of streams.value) resume(stream);
    },
    async keep(stream: LiveNotice, seconds: number): Promise<void> {
      keeping.value = true;
      await reporting(workspace, 'Nothing was kept', keep(stream, seconds));
      keeping.value = false;
    },
  };
});
