/** What a report of a bug needs. */
export const stackOf = (error: unknown): string => (error instanceof Error && error.stack) || String(error);
