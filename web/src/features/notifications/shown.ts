/** Chromium loses a notification if it is asked for the list while it puts that one up, so they take turns. */
export const inTurn = <T>(work: () => Promise<T>) => navigator.locks.request("crewroom.shown", work);
