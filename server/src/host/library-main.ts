// The child that only asks the Rust library. It holds none of the core, so it starts sooner.
import { LIBRARY_JOBS } from './library-jobs';
import { serveJobs } from './serve-jobs';

serveJobs(LIBRARY_JOBS);
// Ahead of the first job, which tells why if this fails.
void Promise.allSettled([import('tokenizers')]);
