import { User, Users } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Audience } from '../../state/workspace.ts';
import { Button } from '../../widgets/button.tsx';
import { AudienceBadge } from '../../widgets/section.tsx';
import type { ToolProps } from './per-workspace.ts';

/** Says whom a bar acts for, and lets an editor change that. */
export function Whom(props: ToolProps & { audience?: Audience; onChange?(audience: Audience): void }): VNode {
  const { workspace, audience = workspace.audience.value, onChange } = props;
  if (!workspace.canEdit.value) return <AudienceBadge audience="me" />;
  const shared = audience === 'everyone';
  const other = shared ? 'me' : 'everyone';
  return (
    <Button
      class="whom"
      label={shared ? 'Everyone' : 'Just me'}
      title={
        shared
          ? 'Acts for everyone. Press to act for just you.'
          : 'Acts for just you. Press to act for everyone.'
      }
      icon={shared ? Users : User}
      onClick={() => {
        if (onChange) onChange(other);
        else workspace.chooseAudience(other);
      }}
    />
  );
}
