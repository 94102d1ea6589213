/** Each carries white text, and shows against both backgrounds. The server keeps two viewers from having the same one. */
export const VIEWER_COLOURS = {
  Red: '#d13438',
  Orange: '#c4520a',
  Gold: '#8f6a00',
  Green: '#2b8340',
  Teal: '#0b8080',
  Sky: '#0b76b8',
  Blue: '#4263eb',
  Violet: '#7c4ddb',
  Purple: '#b03ab8',
  Pink: '#cf2f7b',
};
