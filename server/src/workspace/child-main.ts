// The child for work that needs the core.
import { serveJobs } from '../host/serve-jobs';
import { JOBS } from './jobs';

serveJobs(JOBS);
