import { Film } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { MovieKind } from '#shared/picture/movie';
import type { OpenRoom } from '../../state/open-room.ts';
import { saveFile } from '../../tools/common/save-file.ts';
import { Button } from '../../widgets/button.tsx';
import { Dialog } from '../../widgets/dialog.tsx';
import { Field, NumberInput, Segments } from '../../widgets/fields.tsx';
import { useTask } from '../use-task.tsx';
import { closeDialog } from './open-dialog.ts';

const SIZES = [
  ['1280x720', '720p'],
  ['1920x1080', 'HD'],
  ['1080x1080', 'Square'],
  ['720x1280', 'Upright'],
] as const;

const CONTENTS: Record<MovieKind, string> = {
  frames: 'Each frame in turn, as you see the data now.',
  turn: 'Once around the data in 8 seconds, from where you are now.',
  tour: 'The saved views in their order, each with its caption.',
};

export function MovieDialog({ room }: { room: OpenRoom }): VNode {
  const lastFrame = room.scene.frameCount - 1;
  const kinds: [MovieKind, string][] = [['turn', 'Full turn']];
  if (lastFrame > 0) kinds.unshift(['frames', 'Trajectory']);
  if (Object.keys(room.document.value.views).length > 0) kinds.push(['tour', 'Tour']);
  const [kind, setKind] = useState(kinds[0][0]);
  const [size, setSize] = useState<string>(innerWidth < innerHeight ? '720x1280' : '1280x720');
  const [[first, last], setFrames] = useState([0, lastFrame]);
  const [share, setShare] = useState(0);
  const canvas = useRef<HTMLCanvasElement>(null);
  const { busy, problem, run, cancel } = useTask();
  const within = (frame: number, least: number, most: number): number =>
    Math.max(least, Math.min(most, Math.round(frame)));

  async function save(signal: AbortSignal): Promise<void> {
    setShare(0);
    const { recordMovie } = await import('./record-movie.ts');
    if (!canvas.current) return;
    const [width, height] = size.split('x').map(Number);
    const frames = kind === 'frames' ? ([first, last] as const) : undefined;
    const options = { kind, width, height, frames, canvas: canvas.current, onProgress: setShare };
    saveFile(room, '.mp4', await recordMovie(room, options, signal));
    closeDialog();
  }

  return (
    <Dialog title="Save a movie" onClose={closeDialog}>
      <div class="picture-preview" hidden={!busy}>
        <canvas ref={canvas} />
      </div>
      <fieldset class="stack" disabled={busy}>
        <Field label="Movie of">
          <Segments label="Movie of" value={kind} options={kinds} onChange={setKind} />
        </Field>
        {kind === 'frames' && (
          <Field label="Frames">
            <NumberInput
              label="First frame"
              value={first}
              onChange={(frame) => setFrames([within(frame, 0, last), last])}
            />
            to
            <NumberInput
              label="Last frame"
              value={last}
              onChange={(frame) => setFrames([first, within(frame, first, lastFrame)])}
            />
          </Field>
        )}
        <Field label="Size">
          <Segments label="Size" value={size} options={SIZES} onChange={setSize} />
        </Field>
        <p class="muted small">
          {CONTENTS[kind]} Every picture has all the detail, however long it takes to draw.
        </p>
      </fieldset>
      {problem}
      {busy ? (
        <div class="row">
          <progress class="grow" aria-label="Drawing the movie" value={share} />
          <span class="numeric">{Math.floor(100 * share)}%</span>
          <Button label="Cancel" kind="outline" onClick={cancel} />
        </div>
      ) : (
        <Button label="Save" icon={Film} kind="primary" onClick={() => run(save)} />
      )}
    </Dialog>
  );
}
