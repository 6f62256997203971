// The child that only asks the Rust library. It holds none of the core, so it starts sooner.
import { LIBRARY_JOBS, loadLibrary } from './library-jobs';
import { serveJobs } from './serve-jobs';

serveJobs(LIBRARY_JOBS);
// Ahead of the first job, which tells why if this fails.
void loadLibrary();
