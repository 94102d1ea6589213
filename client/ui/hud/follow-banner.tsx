import { Megaphone, Undo2, X } from 'lucide-preact';
import type { VNode } from 'preact';
import type { OpenRoom } from '../../state/open-room.ts';
import { Avatar } from '../../widgets/avatar.tsx';
import { Button } from '../../widgets/button.tsx';

export function FollowBorder({ room }: { room: OpenRoom }): VNode | null {
  const leader = room.following.leader.value;
  return leader && <div class="follow-border cover" style={{ borderColor: leader.colour }} />;
}

function PresenterBanner({ room }: { room: OpenRoom }): VNode {
  const { following, client } = room;
  void room.others.value;
  const audience = client.viewerCount - 1;
  return (
    <div class="banner bar card">
      <span class="on-air" />
      <p class="clip numeric" role="status">
        {audience === 0
          ? 'Presenting. No one else is here yet'
          : `${client.followerCount} of ${audience} following`}
      </p>
      {audience > 0 && (
        <Button label="Call back" icon={Megaphone} kind="outline" onClick={following.callBack} />
      )}
      <Button label="End" aria-label="End presentation" kind="outline" onClick={following.endPresentation} />
    </div>
  );
}

export function FollowBanner({ room }: { room: OpenRoom }): VNode | null {
  const { following } = room;
  const [leader, wayBack, presenter] = [
    following.leader.value,
    following.wayBack.value,
    following.presenter.value,
  ];
  if (room.presenting.value && !leader) return <PresenterBanner room={room} />;
  if (leader) {
    return (
      <div class="banner following bar card">
        <Avatar name={leader.name} colour={leader.colour} />
        <p class="clip" role="status">
          {leader.id === presenter?.id ? `${leader.name} is presenting` : `Following ${leader.name}`}
        </p>
        <Button label="Stop following" icon={X} iconOnly onClick={following.stop} />
      </div>
    );
  }
  return (
    wayBack && (
      <div class="bar card">
        <Button
          class="shrinks"
          label={`Back to ${wayBack.name}`}
          icon={Undo2}
          kind="primary"
          onClick={() => following.follow(wayBack.id)}
        />
        {!presenter && <Button label="Stay here" icon={X} iconOnly onClick={following.stop} />}
      </div>
    )
  );
}
