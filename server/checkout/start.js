// `npm start`: the `ballroom` command of a checkout.
import './set-up.js';

// npm runs scripts in the checkout, but a user's paths start from where they typed.
process.chdir(process.env.INIT_CWD ?? '.');
await import(new URL('../../dist/server/cli/main.js', import.meta.url).href);
