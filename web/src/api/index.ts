export { call, type Input, type Output, Refusal, type Verb } from "./client";
export { type Events, onEvent, onReconnect } from "./events";
export { fileUrl, relayedFileUrl, upload } from "./files";
export {
  cached,
  patch,
  queryClient,
  refresh,
  refreshSoon,
  upsert,
  useAction,
  useVerb,
  verbQuery,
} from "./queries";
export type * from "./schema";
export type { File as Attachment } from "./schema";
