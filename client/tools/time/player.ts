import { computed, effect, signal } from '@preact/signals';
import type { Change } from '#shared/room/document';
import type { Playback } from '#shared/room/records';
import type { Recipients } from '../../state/workspace.ts';
import { shownLayers } from '../common/balls.ts';
import { perWorkspace } from '../common/per-workspace.ts';
import { adjusted, frameOf, isPlaying, type Moment, pausedAt, played, stepped } from './playback.ts';

const FIRST_SPEED = 10;

const isPlaybackChange = (change: Change): boolean =>
  change.type === 'settings' && 'playback' in change.fields;

const playbackChange = (playback: Playback): Change => ({ type: 'settings', fields: { playback } });

export const playerOf = perWorkspace((workspace) => {
  const speed = signal(FIRST_SPEED);
  const apart = computed(() => workspace.privateChanges.value.some(isPlaybackChange));
  const audience = computed((): Recipients => (apart.value ? 'me' : workspace.audience.value));
  const recordedRate = computed(() => {
    void workspace.sceneVersion.value;
    const recordings = workspace.scene.layers.flatMap(({ dataset }) => dataset.description.recording ?? []);
    return recordings.at(-1)?.rate;
  });
  // What was kept of a live layer plays as fast as it came.
  effect(() => {
    const rate = recordedRate.value;
    if (rate && workspace.document.peek().settings.playback.rate === 0) speed.value = rate;
  });
  // A paused room has no rate, so the last one seen is what Play resumes at.
  effect(() => {
    const { rate } = workspace.document.value.settings.playback;
    if (rate !== 0) speed.value = rate;
  });

  const moment = (): Moment => ({
    playback: workspace.document.value.settings.playback,
    frameCount: Math.max(1, workspace.scene.frameCount),
    now: workspace.client.now(),
  });

  function set(playback: Playback, whom = audience.value): void {
    workspace.change([playbackChange(playback)], { audience: whom, undoable: false });
  }

  return {
    /** Frames a second. */
    speed,
    /** Whether this viewer has left the room's clock. */
    apart,
    /** Whether any layer on show has frames to play. */
    canPlay: computed(() => shownLayers(workspace).some(({ dataset }) => dataset.frameCount > 1)),
    audience,
    moment,
    /** The frame that is drawn, which lags the clock while it loads. */
    frameNow: (): number => workspace.scene.shownFrame,
    toggle(): void {
      const now = moment();
      set(isPlaying(now) ? pausedAt(now, frameOf(now)) : played(now, speed.value));
    },
    step: (step: 1 | -1): void => set(stepped(moment(), step)),
    /** While the slider is held. The room sees it as a preview, and only its end is stored. */
    scrub(frame: number): void {
      if (audience.value === 'me') set(pausedAt(moment(), frame));
      else workspace.preview([playbackChange(pausedAt(moment(), frame))]);
    },
    seek: (frame: number, whom?: Recipients): void => set(pausedAt(moment(), frame), whom),
    setSpeed(rate: number): void {
      if (isPlaying(moment())) set(adjusted(moment(), { rate }));
      speed.value = rate;
    },
    setLoop: (loop: boolean): void => set(adjusted(moment(), { loop })),
    /** Goes to the frame of a note or view. Only a presenter takes the room along. */
    visit(frame: number): void {
      const now = moment();
      if (now.frameCount === 1 || (frameOf(now) === frame && !isPlaying(now) && !apart.value)) return;
      set(pausedAt(now, frame), workspace.presenting.value ? 'everyone' : 'me');
    },
    rejoin: (): void => workspace.dropPrivate(isPlaybackChange),
  };
});
