import fs from 'node:fs';

/** The peaks of a process and its children, on Linux. */
function peakOf(pid) {
  function read(name) {
    try {
      return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
    } catch (error) {
      if (['ENOENT', 'ESRCH'].includes(error.code)) return '';
      throw error;
    }
  }
  const children = read(`task/${pid}/children`).match(/\d+/g) ?? [];
  return children.reduce(
    (sum, child) => sum + peakOf(child),
    Number(/VmHWM:\s+(\d+)/.exec(read('status'))?.[1] ?? 0) / 1024,
  );
}

/** The function that it gives ends the watch, and tells the peak in MB. */
export function watchPeak(pid) {
  let peak = 0;
  const sampling = setInterval(() => (peak = Math.max(peak, peakOf(pid))), 50);
  return () => (clearInterval(sampling), peak);
}
