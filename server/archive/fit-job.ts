import { defineJob } from '../jobs/job.ts';
import { fitRoom } from './fit-room.ts';

export default defineJob(fitRoom);
