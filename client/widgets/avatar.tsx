import type { VNode } from 'preact';

/** Black or white, whichever reads better on a `#rrggbb` colour (WCAG 2 relative luminance). */
export function inkOn(colour: string): string {
  const [red, green, blue] = [1, 3, 5].map((at) => {
    const channel = Number.parseInt(colour.slice(at, at + 2), 16) / 255;
    return ((channel + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.182 ? '#000000' : '#ffffff';
}

/** A viewer's initials on their colour. It is decoration, so show or label the name beside it. */
export function Avatar({ name, colour }: { name: string; colour: string }): VNode {
  const initials = name
    .trim()
    .split(/\s+/, 2)
    .map(([first]) => first);
  return (
    <span
      class="avatar"
      aria-hidden="true"
      data-initials={initials.join('').toUpperCase()}
      style={{ background: colour, color: inkOn(colour) }}
    />
  );
}
