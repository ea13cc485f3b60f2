/** A room's own messages, or one of its threads. */
export interface Lane {
  room: string;
  thread: string | null;
}

/** A task's room has the task's id. It is in no list, and is fetched when something shows it. */
export const isTask = (id: string) => id.startsWith("task_");

/** A mail thread is such a room too. */
export const isMail = (id: string) => id.startsWith("mail_");

export const laneKey = ({ room, thread }: Lane) => (thread ? `${room}/${thread}` : room);
