import { Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import type { RoomLink } from '#shared/protocol/link';
import { deleteRoom } from '#shared/sync/api';
import { forgetSecret } from '../state/browser/access.ts';
import type { ButtonProps } from '../widgets/button.tsx';
import { ConfirmButton } from './confirm.tsx';

interface DeleteRoomProps extends ButtonProps {
  roomName: string;
  /** The owner's. */
  link: RoomLink;
  onDeleted?(): void | Promise<void>;
}

export function DeleteRoomButton({ roomName, link, onDeleted, ...button }: DeleteRoomProps): VNode {
  async function remove(): Promise<void> {
    await deleteRoom(link);
    forgetSecret(link.room);
    await onDeleted?.();
  }

  return (
    <ConfirmButton
      {...button}
      icon={Trash2}
      question="Delete this room?"
      consequence={`${roomName} goes for everyone, with its data, notes and views. This cannot be undone.`}
      answer="Delete the room"
      onConfirm={remove}
    />
  );
}
