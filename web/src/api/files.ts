import { readAnswer, unreachable } from "./client";
import type { File as StoredFile } from "./schema";

export const fileUrl = (id: string) => `/api/v1/files/${encodeURIComponent(id)}`;

/** Never leads on to the server's storage, where a browser would ignore a link's `download`. */
export const relayedFileUrl = (id: string) => `${fileUrl(id)}?relay=1`;

/** Through XMLHttpRequest, because `fetch` does not report an upload's progress. */
export async function upload(
  file: File,
  options: { onProgress?: (share: number) => void; signal?: AbortSignal } = {},
): Promise<StoredFile> {
  const request = new XMLHttpRequest();
  request.open("POST", `/api/v1/files?${new URLSearchParams({ name: file.name })}`);
  request.upload.onprogress = ({ loaded, total }) => options.onProgress?.(total ? loaded / total : 1);
  options.signal?.addEventListener("abort", () => request.abort());
  await new Promise((resolve, reject) => {
    request.onload = resolve;
    request.onerror = request.onabort = () => reject(unreachable());
    request.send(file);
  });
  return readAnswer(request.status, request.responseText);
}
