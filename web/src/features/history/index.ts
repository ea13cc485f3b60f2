export {
  discard,
  MOST_UNSENT,
  type Outgoing,
  resumeOutbox,
  retry,
  send,
  useHints,
  useOutbox,
  whyRefused,
} from "./outbox";
export { findNewReplies, seeReplies, useNewReplies } from "./replies";
export { type Row, rowsOf } from "./rows";
export {
  endOf,
  keepWhileShown,
  load,
  loadMore,
  receive,
  restoreStretches,
  stretchOf,
  useStretch,
  useStretches,
} from "./store";
export { type Stretch, surrounds } from "./stretch";
