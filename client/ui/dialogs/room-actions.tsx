import { Download, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { deleteRoom } from '#shared/sync/api';
import { forgetSecret } from '../../state/access.ts';
import type { Room } from '../../state/open-room.ts';
import { Button } from '../../widgets/button.tsx';
import { download } from '../../widgets/download.ts';
import { Field, TextInput } from '../../widgets/fields.tsx';
import { ConfirmButton } from '../confirm.tsx';
import { useTask } from '../use-task.tsx';

export function RoomActions({ room }: { room: Room }): VNode {
  const { client } = room;
  const { name } = room.shared.value.settings;
  const isOwner = room.self.value.role === 'owner';
  const { busy, problem, run } = useTask();

  function rename(text: string): void {
    if (text.trim())
      room.change([{ type: 'settings', fields: { name: text.trim() } }], { audience: 'everyone' });
  }

  async function exportRoom(): Promise<void> {
    download(`${name || 'room'}.ballroom`, await (await client.request('export')).blob());
  }

  async function remove(): Promise<void> {
    await deleteRoom(client.link);
    forgetSecret(client.link.room);
    location.replace('./');
  }

  return (
    <div class="room-actions stack">
      {isOwner && (
        <Field label="Room name">
          <TextInput label="Room name" value={name} maxLength={256} onChange={rename} />
        </Field>
      )}
      <div class="row wrap">
        <Button
          label={busy ? 'Exporting…' : 'Export the room'}
          title="One file with the data, notes and views, which opens on any Ballroom server"
          icon={Download}
          kind="outline"
          disabled={busy}
          onClick={() => run(exportRoom)}
        />
        {isOwner && (
          <ConfirmButton
            label="Delete the room…"
            icon={Trash2}
            kind="danger"
            question="Delete this room?"
            consequence={`${name} goes for everyone, with its data, notes and views. This cannot be undone.`}
            answer="Delete the room"
            onConfirm={remove}
          />
        )}
      </div>
      {problem}
    </div>
  );
}
