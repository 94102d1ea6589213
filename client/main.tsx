import { render } from 'preact';
import './widgets/base.css';
import './widgets/widgets.css';
import { App } from './ui/app.tsx';

render(<App />, document.body);
