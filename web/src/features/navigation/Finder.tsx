import { useNavigate, useParams } from "@tanstack/react-router";
import { Search } from "lucide-react";
import { useLayoutEffect } from "react";
import type { Hit } from "@/api";
import { useOpenRoom } from "@/features/rooms";
import { HitLine } from "@/features/search/hits";
import { useHits, useSettled } from "@/features/search/state";
import { t as searchWords } from "@/features/search/strings";
import { Kbd } from "@/ui";
import { useAllCommands } from "./allCommands";
import type { Command } from "./command";
import { usePlaces } from "./places";
import { ranked } from "./ranking";
import { noteRecent, recents } from "./recents";
import type { Entry, Found } from "./Switcher";
import { t } from "./strings";

const MOST_MATCHES = 12;
const MOST_OF_ONE_SORT = 100;
const MOST_RECENT = 5;
const MOST_PLACES_AT_FIRST = 6;
const HITS_OF_A_KIND = 3;

const under = (heading: string, entries: Entry[]) => entries.map((entry) => ({ ...entry, heading }));
const heaviestFirst = (entries: Entry[]) => entries.toSorted((a, b) => (b.weight ?? 0) - (a.weight ?? 0));

function CommandLine({ command: { icon: Icon, names, keys } }: { command: Command }) {
  return (
    <>
      <Icon className="mx-[3px] text-faint" />
      <span className="flex-1 truncate">{names[0]}</span>
      {keys && (
        <span className="touch:hidden">
          <Kbd>{keys}</Kbd>
        </span>
      )}
    </>
  );
}

/** Works out what the switcher lists for what is typed. */
export function Finder({ typed, onFound }: { typed: string; onFound: (found: Found) => void }) {
  const navigate = useNavigate();
  const open = useOpenRoom();
  const { task } = useParams({ strict: false });
  const { rooms, members } = usePlaces();
  const all = useAllCommands({
    room: open?.kind === "group" || open?.kind === "direct" ? open : undefined,
    task,
  });
  const [, sign = "", query = ""] = /^([#＃@＠>＞]?)\s*(.*)$/.exec(typed.trim()) ?? [];
  const sought = useSettled(sign ? "" : query);
  const answer = useHits({ query: sought, limit: HITS_OF_A_KIND });
  const hits = sought === query && !answer.isPlaceholderData ? (answer.data?.hits ?? []) : [];

  const ofCommand = (command: Command): Entry => ({
    ...command,
    look: <CommandLine command={command} />,
    run: async () => {
      if (command.href) await navigate({ href: command.href });
      await command.run?.();
    },
  });
  const ofHit = (hit: Hit): Entry => ({
    names: [hit.title],
    heading: searchWords(hit.kind),
    look: <HitLine hit={hit} query={query} />,
    run: () => navigate({ href: hit.url }),
  });

  const places = heaviestFirst([...rooms, ...members]);
  const here = all.filter((command) => command.here).map(ofCommand);
  const commands = all.filter((command) => !command.here).map(ofCommand);
  const latest = recents();
  const recentIn = (entries: Entry[]) => latest.flatMap((id) => entries.filter((entry) => entry.id === id));
  const best = (entries: Entry[]) => ranked([...new Set([...recentIn(entries), ...entries])], query);
  const search = ofCommand({
    icon: Search,
    names: searchWords.inBoth("searchFor", { query: typed.trim() }),
    run: () => navigate({ to: "/search", search: { q: typed.trim() } }),
  });

  function listed(): Entry[] {
    const only = { "#": rooms, "@": members, ">": [...here, ...commands] }[sign.normalize("NFKC")];
    if (only) return [...best(heaviestFirst(only)).slice(0, MOST_OF_ONE_SORT), ...(query ? [search] : [])];
    if (!query) {
      const recent = recentIn([...places, ...commands]).slice(0, MOST_RECENT);
      const others = (entries: Entry[]) => entries.filter((entry) => !recent.includes(entry));
      return [
        ...under(t("recent"), recent),
        ...under(t("places"), others(places).slice(0, MOST_PLACES_AT_FIRST)),
        ...under(t("here"), here),
        ...under(t("commands"), others(commands)),
      ];
    }
    // A task or a document that is called so is a place to go, like a room.
    const named = ranked(
      hits
        .filter(({ kind }) => kind === "task" || kind === "document")
        .map((hit) => ({ hit, names: [hit.title] })),
      query,
    ).map(({ hit }) => hit);
    return [
      ...best([...places, ...commands, ...here]).slice(0, MOST_MATCHES),
      ...named.map((hit) => ({ ...ofHit(hit), heading: undefined })),
      search,
      ...hits.filter((hit) => !named.includes(hit)).map(ofHit),
    ];
  }

  const entries = listed().map((entry) => ({
    ...entry,
    run: () => {
      if (entry.id) noteRecent(entry.id);
      return entry.run();
    },
  }));
  useLayoutEffect(() => onFound({ typed, entries }));
  return null;
}
