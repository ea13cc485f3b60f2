import {
  QueryClient,
  queryOptions,
  type UseMutationOptions,
  type UseQueryOptions,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { call, type Input, type Output, Refusal, type Verb } from "./client";
import { isOffline } from "./connection";

export const queryClient = new QueryClient({
  defaultOptions: {
    // Events keep what was fetched true. The browser's idea of "offline" says nothing of a server on this computer.
    queries: {
      staleTime: Number.POSITIVE_INFINITY,
      networkMode: "always",
      // Offline, it says so at once. What failed is fetched again when the socket opens.
      retry: (failures, error) => failures < 2 && error instanceof Refusal && error.temporary && !isOffline(),
    },
    mutations: { networkMode: "always" },
  },
});

type Patch<V extends Verb> = (old: Output<V>, input: Input<V>) => Output<V>;
const inFlight = new Set<{ verb: Verb; missed: unknown[]; outdated: boolean }>();

/** An answer may be older than events that overtook it, so those are applied to it as well. */
async function fetchCurrent<V extends Verb>(verb: V, input: Input<V>): Promise<Output<V>> {
  const flight = { verb, missed: [] as Patch<V>[], outdated: false };
  inFlight.add(flight);
  try {
    const answer: Output<V> = await call(verb, input);
    if (flight.outdated) return fetchCurrent(verb, input);
    return flight.missed.reduce((old, change) => change(old, input), answer);
  } finally {
    inFlight.delete(flight);
  }
}

/** Changes every cached answer of a verb, and those on their way. Applying `change` twice must be harmless. */
export function patch<V extends Verb>(verb: V, change: Patch<V>) {
  for (const flight of inFlight) if (flight.verb === verb) flight.missed.push(change);
  for (const [key, old] of queryClient.getQueriesData<Output<V>>({ queryKey: [verb] })) {
    const next = old && change(old, key[1] as Input<V>);
    if (next !== old) queryClient.setQueryData(key, next);
  }
}

/** Fetches a verb's answers again: at once for those on screen, and the rest when next shown. */
export async function refresh(verb: Verb) {
  for (const flight of inFlight) if (flight.verb === verb) flight.outdated = true;
  await queryClient.invalidateQueries({ queryKey: [verb] }, { cancelRefetch: false });
}

const GATHER_MS = 300;
const gathering = new Set<Verb>();

/** As `refresh`, for what a busy crew changes faster than it is worth fetching. */
export function refreshSoon(verb: Verb) {
  if (gathering.has(verb)) return;
  gathering.add(verb);
  setTimeout(() => {
    gathering.delete(verb);
    refresh(verb);
  }, GATHER_MS);
}

export const cached = <V extends Verb>(verb: V, input: Input<V>) =>
  queryClient.getQueryData<Output<V>>([verb, input]);

export const verbQuery = <V extends Verb>(verb: V, input: Input<V>) =>
  queryOptions<Output<V>, Refusal>({ queryKey: [verb, input], queryFn: () => fetchCurrent(verb, input) });

/** Reads through a verb. */
export function useVerb<V extends Verb, Selected = Output<V>>(
  verb: V,
  input: Input<V>,
  options?: Omit<UseQueryOptions<Output<V>, Refusal, Selected>, "queryKey" | "queryFn">,
) {
  return useQuery({ queryKey: [verb, input], queryFn: () => fetchCurrent(verb, input), ...options });
}

/** Changes something through a verb. Show its `error` with `RefusalNotice`, or pass `onError: toastRefusal`. */
export function useAction<V extends Verb>(
  verb: V,
  options?: Omit<UseMutationOptions<Output<V>, Refusal, Input<V>>, "mutationFn">,
) {
  return useMutation({ mutationFn: (input: Input<V>) => call(verb, input), ...options });
}

/** The list with `item` in place of its namesake, or at the end. */
export function upsert<T>(list: readonly T[], item: T, key: keyof T): T[] {
  const index = list.findIndex((each) => each[key] === item[key]);
  return index < 0 ? [...list, item] : list.with(index, item);
}
