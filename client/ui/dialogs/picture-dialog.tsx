import { ImageDown } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { OpenRoom } from '../../state/open-room.ts';
import { saveFile } from '../../tools/common/save-file.ts';
import { viewingOf } from '../../tools/views/viewing.ts';
import { Button } from '../../widgets/button.tsx';
import { Dialog } from '../../widgets/dialog.tsx';
import { Checkbox, Field, NumberInput, Segments } from '../../widgets/fields.tsx';
import { useTask } from '../use-task.tsx';
import { closeDialog } from './open-dialog.ts';
import { PicturePreview } from './picture-preview.tsx';

const FORMATS = [
  ['png', 'PNG'],
  ['svg', 'SVG'],
] as const;

export function PictureDialog({ room }: { room: OpenRoom }): VNode {
  const screen = room.viewport.peek();
  const presets = [
    [`${screen.width * 2}x${screen.height * 2}`, 'Screen'],
    ['1920x1080', 'HD'],
    ['3840x2160', '4K'],
    ['2400x2400', 'Square'],
  ] as const;
  const [options, setOptions] = useState({
    format: 'png' as 'png' | 'svg',
    width: screen.width * 2,
    height: screen.height * 2,
    transparent: false,
    annotations: true,
  });
  const { busy, problem, run } = useTask();
  const set = (fields: Partial<typeof options>): void => setOptions((old) => ({ ...old, ...fields }));
  const { views, place } = viewingOf(room);
  const choices = { ...options, caption: views.value[place.value]?.caption };

  async function save(signal: AbortSignal): Promise<void> {
    const { takePicture } = await import('./take-picture.ts');
    saveFile(room, `.${options.format}`, await takePicture(room, choices, signal));
    closeDialog();
  }

  return (
    <Dialog title="Save a picture" onClose={closeDialog}>
      <PicturePreview room={room} choices={choices} />
      <div class="stack">
        <Field label="Format">
          <Segments
            label="Format"
            value={options.format}
            options={FORMATS}
            onChange={(format) => set({ format })}
          />
        </Field>
        <Field label="Size">
          <Segments
            label="Size"
            value={`${options.width}x${options.height}`}
            options={presets}
            onChange={(size) => {
              const [width, height] = size.split('x').map(Number);
              set({ width, height });
            }}
          />
        </Field>
        <Field label="Pixels">
          <NumberInput
            label="Width"
            value={options.width}
            onChange={(width) => set({ width: Math.round(width) })}
          />
          ×
          <NumberInput
            label="Height"
            value={options.height}
            onChange={(height) => set({ height: Math.round(height) })}
          />
        </Field>
        <div>
          <Checkbox
            label="Transparent background"
            value={options.transparent}
            onChange={(transparent) => set({ transparent })}
          />
          <Checkbox
            label="Legends, labels and scale bar"
            value={options.annotations}
            onChange={(annotations) => set({ annotations })}
          />
        </div>
      </div>
      {problem}
      <Button
        label={busy ? 'Drawing…' : 'Save'}
        icon={ImageDown}
        kind="primary"
        disabled={busy}
        onClick={() => run(save)}
      />
    </Dialog>
  );
}
