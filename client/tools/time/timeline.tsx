import { ChevronLeft, ChevronRight, Pause, Play, SlidersHorizontal, Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatTime } from '#shared/room/clock';
import type { Style } from '#shared/style/style';
import { styleChange } from '../../state/restyle.ts';
import { Button, classes } from '../../widgets/button.tsx';
import { Checkbox, Choice, Slider } from '../../widgets/fields.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { selectingOf } from '../select/selecting.ts';
import { frameOf, isPlaying, type Moment } from './playback.ts';
import { playerOf } from './player.ts';
import './time.css';

const SPEEDS = [1, 2, 5, 10, 15, 30, 60, 120];
const TRAIL_FRAMES = 30;

function PlaybackOptions({ workspace }: ToolProps): VNode {
  void workspace.sceneVersion.value;
  const { speed, audience, setSpeed, setLoop } = playerOf(workspace);
  const { settings, styles } = workspace.document.value;
  const moving = workspace.scene.layers.filter(({ dataset }) => dataset.frameCount > 1);
  const isOn = (field: 'smooth' | 'trails'): boolean =>
    moving.some(({ id, style }) => styles[id]?.[field] ?? style[field]);
  const restyle = (fields: Style): void =>
    workspace.change(
      moving.map(({ id }) => styleChange(id, fields)),
      { audience: audience.value },
    );
  const speeds = [...new Set([...SPEEDS, speed.value])].sort((a, b) => a - b);
  return (
    <div class="row wrap timeline-options">
      <Choice
        label="Speed"
        value={String(speed.value)}
        options={speeds.map((rate) => [String(rate), `${rate} fps`] as const)}
        onChange={(rate) => setSpeed(Number(rate))}
      />
      <Checkbox label="Loop" value={settings.playback.loop} onChange={setLoop} />
      <Checkbox label="Smooth" value={isOn('smooth')} onChange={(smooth) => restyle({ smooth })} />
      <Checkbox
        label="Trails"
        value={isOn('trails')}
        onChange={(on) => restyle({ trails: on ? TRAIL_FRAMES : 0 })}
      />
      {isOn('trails') && selectingOf(workspace).all.value.length === 0 && (
        <span class="muted small">Select balls to see their trails</span>
      )}
    </div>
  );
}

/** It names the frame that is drawn, which is not the slider's until that has loaded. */
function FrameNumber({ workspace, moment }: ToolProps & { moment: Moment }): VNode {
  const { scene } = workspace;
  const [wanted, last] = [frameOf(moment), moment.frameCount - 1];
  const layer = scene.layers.find(({ dataset }) => dataset.frameCount === moment.frameCount);
  const time = layer?.frame.time;
  const isBehind = !isPlaying(moment) && scene.shownFrame !== wanted;
  const below = isBehind
    ? `loading ${wanted}`
    : time !== undefined && formatTime(time, layer?.dataset.description.timeUnit);
  const width = Math.max(2 * String(last).length + 3, String(last).length + 7, time === undefined ? 0 : 11);
  return (
    <span class="frame-number numeric small" style={{ width: `${width}ch` }}>
      <span>
        {scene.shownFrame} / {last}
      </span>
      {below && <span class="muted clip">{below}</span>}
    </span>
  );
}

export function Timeline({ workspace }: ToolProps): VNode | null {
  void workspace.sceneVersion.value;
  const [expanded, setExpanded] = useState(false);
  const player = playerOf(workspace);
  const moment = player.moment();
  if (!player.canPlay.value) return null;
  const [frame, playing, last] = [frameOf(moment), isPlaying(moment), moment.frameCount - 1];
  return (
    <section class="card timeline" aria-label="Timeline">
      <div class="row timeline-main">
        <Button
          label={playing ? 'Pause' : 'Play'}
          icon={playing ? Pause : Play}
          iconOnly
          shortcut="Space"
          onClick={player.toggle}
        />
        <Button
          label="Previous frame"
          class="frame-step"
          icon={ChevronLeft}
          iconOnly
          shortcut=","
          onClick={() => player.step(-1)}
        />
        <Button
          label="Next frame"
          class="frame-step"
          icon={ChevronRight}
          iconOnly
          shortcut="."
          onClick={() => player.step(1)}
        />
        <div class="row timeline-track">
          <Slider
            label="Frame"
            min={0}
            max={last}
            step={1}
            value={frame}
            onDrag={player.scrub}
            onChange={player.seek}
          />
          <FrameNumber workspace={workspace} moment={moment} />
        </div>
        <Button
          label="Playback options"
          icon={SlidersHorizontal}
          iconOnly
          aria-expanded={expanded}
          class="timeline-more"
          onClick={() => setExpanded(!expanded)}
        />
        <Button
          label="Rejoin"
          icon={Undo2}
          iconOnly
          kind="primary"
          class={classes('timeline-return', (!player.apart.value || !!workspace.file) && 'unused')}
          title="Rejoin the room's frame"
          onClick={player.rejoin}
        />
      </div>
      {expanded && <PlaybackOptions workspace={workspace} />}
    </section>
  );
}
