import { FileDown } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatFrozen } from '#shared/protocol/live';
import { FILE_MEGABYTES, THINNED_HEADER } from '#shared/protocol/room-file';
import type { OpenRoom } from '../../state/open-room.ts';
import { saveFile } from '../../tools/common/save-file.ts';
import { Button } from '../../widgets/button.tsx';
import { Dialog } from '../../widgets/dialog.tsx';
import { Field, Segments } from '../../widgets/fields.tsx';
import { useTask } from '../use-task.tsx';
import { closeDialog } from './open-dialog.ts';

const SIZES = [5, 15, FILE_MEGABYTES, 200].map((size) => [String(size), `${size} MB`] as const);
const THINNINGS = [
  ['frames', 'Frames'],
  ['balls', 'Balls'],
] as const;

export function HtmlDialog({ room }: { room: OpenRoom }): VNode {
  const [maxMb, setMaxMb] = useState(String(FILE_MEGABYTES));
  const [thin, setThin] = useState('frames');
  const { busy, problem, run } = useTask();

  async function save(signal: AbortSignal): Promise<void> {
    const query = new URLSearchParams({ maxMb, thin, frozen: formatFrozen(room.frozen.value) });
    const response = await room.client.request(`export.html?${query}`, { signal });
    saveFile(room, '.html', await response.blob());
    closeDialog();
    const thinned = response.headers.get(THINNED_HEADER);
    if (thinned) room.say(`To fit in the file, ${decodeURIComponent(thinned)}`);
  }

  return (
    <Dialog title="Save as one HTML file" onClose={closeDialog}>
      <p>
        It opens in any browser, with no server and no network. Its reader can turn, restyle, query and
        measure the data, read the notes and take the tour. It holds no link to this room.
      </p>
      <div class="stack">
        <Field label="At most">
          <Segments label="Largest size" value={maxMb} options={SIZES} onChange={setMaxMb} />
        </Field>
        {room.scene.frameCount > 1 && (
          <Field label="Leave out">
            <Segments label="Leave out first" value={thin} options={THINNINGS} onChange={setThin} />
          </Field>
        )}
        <p class="muted small">
          Larger data is thinned evenly, and the file says so. Up to 15 MB fits in an email.
          {room.differs.value && ' What only you see is not in it.'}
        </p>
      </div>
      {problem}
      <Button
        label={busy ? 'Writing…' : 'Save'}
        icon={FileDown}
        kind="primary"
        disabled={busy}
        onClick={() => run(save)}
      />
    </Dialog>
  );
}
