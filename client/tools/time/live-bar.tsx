import { Pause, Radio, Save } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button, classes } from '../../widgets/button.tsx';
import { Choice, Slider } from '../../widgets/fields.tsx';
import type { ToolProps } from '../common/per-workspace.ts';
import { Whom } from '../common/whom.tsx';
import { liveOf } from './live.ts';

const STRETCHES = ['5', '10', '30', '60'].map((seconds) => [seconds, `Last ${seconds} s`] as const);

export function LiveBar({ workspace }: ToolProps): VNode | null {
  const { streams, keeping, heldAt, hold, holdForMe, freeze, resume, keep } = liveOf(workspace);
  const [chosen, setChosen] = useState('');
  const [seconds, setSeconds] = useState('30');
  const { layers } = workspace.document.value;
  const known = streams.value.filter(({ layer }) => layer in layers);
  const stream = known.find(({ layer }) => layer === chosen) ?? known.at(0);
  if (!stream) return null;
  const { layer, oldest, newest, held } = stream;
  const at = heldAt(stream);
  const ago = at === null || newest === oldest ? 0 : ((newest - at) / (newest - oldest)) * stream.seconds;
  const forMe = workspace.audience.value === 'me';
  const canSwitch = at === null || !forMe || workspace.frozen.value.has(layer);
  return (
    <section class="card timeline" aria-label="Live data">
      <div class="row timeline-main">
        <strong class={classes('live-state', at === null && 'running')}>
          {at === null ? 'Live' : canSwitch ? 'Frozen' : 'Frozen for everyone'}
        </strong>
        {known.length > 1 && (
          <Choice
            label="Live layer"
            value={layer}
            options={known.map((each) => [each.layer, layers[each.layer].name] as const)}
            onChange={setChosen}
          />
        )}
        <div class="row timeline-track">
          <Slider
            label="Recent history"
            min={oldest}
            max={newest}
            step={1}
            value={at ?? newest}
            onDrag={(sequence) => holdForMe(layer, sequence)}
            onChange={(sequence) => hold(stream, sequence)}
          />
          <span class="frame-number numeric small live-age">
            {at === null ? 'now' : `${ago.toFixed(1)} s ago`}
          </span>
        </div>
        {canSwitch && (
          <Button
            label={at === null ? 'Freeze' : held !== null && forMe ? 'Rejoin' : 'Return to live'}
            icon={at === null ? Pause : Radio}
            kind={at === null ? undefined : 'primary'}
            shortcut="Space"
            onClick={at === null ? freeze : resume}
          />
        )}
        {(canSwitch || workspace.canEdit.value) && <Whom workspace={workspace} />}
      </div>
      {workspace.canEdit.value && at !== null && (
        <div class="row wrap timeline-options">
          <Choice label="Stretch to keep" value={seconds} options={STRETCHES} onChange={setSeconds} />
          <Button
            label={keeping.value ? 'Keeping…' : 'Keep as a trajectory'}
            icon={Save}
            kind="outline"
            disabled={keeping.value}
            onClick={() => keep(stream, Number(seconds))}
          />
          <span class="muted small">Adds a layer for everyone</span>
        </div>
      )}
    </section>
  );
}
