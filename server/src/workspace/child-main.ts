// The child for work that needs the core.
import { spareAddressSpace } from '../host/address-space';
import { serveJobs } from '../host/serve-jobs';
import { JOBS } from './jobs';

spareAddressSpace();
serveJobs(JOBS);
