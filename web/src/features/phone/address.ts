const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** Where a phone could reach the server: at its public address, or else where this browser has. */
export const addressForPhones = (publicUrl: string, here: string): URL | undefined =>
  [publicUrl, here].map((each) => new URL(each)).find(({ hostname }) => !LOOPBACK.test(hostname));
