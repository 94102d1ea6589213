import { Pause, Radio, Save } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button, classes } from '../../widgets/button.tsx';
import { Choice, Slider } from '../../widgets/fields.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { liveOf } from './live.ts';
import { LiveState } from './live-state.tsx';

const STRETCHES = ['5', '10', '30', '60'].map((seconds) => [seconds, `Last ${seconds} s`] as const);

export function LiveBar({ workspace }: ToolProps): VNode | null {
  const { streams, keeping, heldAt, isReplaced, hold, holdForMe, freeze, resume, keep } = liveOf(workspace);
  const [chosen, setChosen] = useState('');
  const [seconds, setSeconds] = useState('30');
  const { layers } = workspace.document.value;
  const known = streams.value.filter(({ layer }) => layer in layers);
  const stream = known.find(({ layer }) => layer === chosen) ?? known.at(0);
  if (!stream) return null;
  const { layer, oldest, newest, held, heldUntil } = stream;
  const [at, replaced] = [heldAt(stream), isReplaced(stream)];
  const follows = at === null && !replaced;
  const forMe = workspace.audience.value === 'me';
  const isHeldByOthers = at !== null && forMe && !workspace.frozen.value.has(layer);
  const canKeep = workspace.canEdit.value && at !== null && !replaced;
  const frozen = isHeldByOthers ? 'Frozen for everyone' : 'Frozen';
  const switchLabel = follows ? 'Freeze' : held !== null && forMe ? 'Rejoin' : 'Return to live';
  return (
    <section class="card timeline" aria-label="Live data">
      <div class="row timeline-main">
        <LiveState
          key={layer}
          workspace={workspace}
          stream={stream}
          apart={replaced ? 'Live layer hidden' : follows ? undefined : frozen}
        />
        <div class="row timeline-track">
          <Slider
            label="Recent history"
            min={oldest}
            max={heldUntil ?? newest}
            step={1}
            value={at ?? newest}
            disabled={replaced}
            onDrag={(sequence) => holdForMe(layer, sequence)}
            onChange={(sequence) => hold(stream, sequence)}
          />
        </div>
        <Button
          label={switchLabel}
          icon={follows ? Pause : Radio}
          kind={follows ? undefined : 'primary'}
          class={classes('timeline-return live-switch', isHeldByOthers && 'unused')}
          shortcut="Space"
          onClick={follows ? freeze : resume}
        />
      </div>
      {(canKeep || known.length > 1) && (
        <div class="row wrap timeline-options">
          {known.length > 1 && (
            <Choice
              label="Live layer"
              value={layer}
              options={known.map((each) => [each.layer, layers[each.layer].name] as const)}
              onChange={setChosen}
            />
          )}
          {canKeep && (
            <>
              <Choice label="Stretch to keep" value={seconds} options={STRETCHES} onChange={setSeconds} />
              <Button
                label={keeping.value ? 'Keeping…' : 'Keep as a trajectory'}
                title="Adds the frames up to this one as a layer, for everyone"
                icon={Save}
                kind="outline"
                disabled={keeping.value}
                onClick={() => keep(stream, Number(seconds))}
              />
            </>
          )}
        </div>
      )}
    </section>
  );
}
