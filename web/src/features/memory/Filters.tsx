import { Link } from "@tanstack/react-router";
import { Layers, type LucideIcon, Search } from "lucide-react";
import { useEffect, useRef } from "react";
import type { MemoryScope } from "@/api";
import { useProjectList } from "@/features/projects/state";
import { locale } from "@/i18n";
import { formatNumber } from "@/i18n/format";
import { isComposing } from "@/lib/keys";
import { Kbd, Select } from "@/ui";
import { type MemoryAddress, readMemoryAddress, TYPES, VIEWS } from "./address";
import { useWindowKeys } from "./keys";
import { iconOfScope, useScopeNames } from "./parts";
import { GLOBAL, mayGoInAddress, PRIVATE } from "./rules";
import { useScopes } from "./state";
import { t } from "./strings";

const countOf = ({ in_force }: MemoryScope) => Object.values(in_force).reduce((sum, count) => sum + count, 0);

/** An archived project is among them only while it is chosen, or still has entries. */
export function ScopeTabs({ chosen }: { chosen?: string }) {
  const nameOf = useScopeNames();
  const archived = useProjectList().data?.projects.filter((each) => each.archived) ?? [];
  const isArchived = (scope: string) => archived.some(({ id }) => id === scope);
  const rank = (scope: string) =>
    [scope === GLOBAL, scope === PRIVATE, !isArchived(scope), true].indexOf(true);
  const scopes = (useScopes() ?? [])
    .filter((each) => !isArchived(each.scope) || each.scope === chosen || countOf(each) > 0)
    .sort(
      (a, b) => rank(a.scope) - rank(b.scope) || nameOf(a.scope).localeCompare(nameOf(b.scope), locale()),
    );
  return (
    <nav
      aria-label={t("scopes")}
      className="flex shrink-0 gap-4 overflow-x-auto px-3 shadow-[inset_0_-1px_var(--color-line)] [scrollbar-width:none] md:gap-5 md:px-5"
    >
      <Tab icon={Layers} name={t("all")} current={!chosen} />
      {scopes.map((each) => (
        <Tab
          key={each.scope}
          scope={each.scope}
          icon={iconOfScope(each.scope)}
          name={
            isArchived(each.scope) ? t("archivedScope", { name: nameOf(each.scope) }) : nameOf(each.scope)
          }
          count={countOf(each)}
          current={each.scope === chosen}
        />
      ))}
    </nav>
  );
}

interface TabProps {
  scope?: string;
  icon: LucideIcon;
  name: string;
  count?: number;
  current: boolean;
}

function Tab({ scope, icon: Icon, name, count, current }: TabProps) {
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (current) link.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [current]);
  return (
    <Link
      ref={link}
      to="/memory"
      search={(old) => ({ ...old, scope, entry: undefined, q: mayGoInAddress(scope) ? old.q : undefined })}
      activeOptions={{ exact: true }}
      aria-current={current ? "page" : undefined}
      data-current={current || undefined}
      className="flex h-10 touch:h-11 touch:min-w-11 shrink-0 scroll-mx-8 items-center gap-1.5 border-transparent border-b-2 font-medium text-faint text-sm -outline-offset-2 hover:text-ink data-current:border-accent data-current:text-ink"
    >
      <Icon className="size-3.5" />
      <span className="max-w-44 truncate">{name}</span>
      {!!count && <span className="font-normal text-faint text-xs tabular-nums">{formatNumber(count)}</span>}
    </Link>
  );
}

interface FiltersProps {
  address: MemoryAddress;
  set: (change: MemoryAddress) => void;
  typed: string;
  onType: (typed: string) => void;
}

export function Filters({ address, set, typed, onType }: FiltersProps) {
  const field = useRef<HTMLInputElement>(null);
  useWindowKeys(({ key }) => {
    if (key === "/") field.current?.select();
    return key === "/";
  });
  return (
    <search className="grid shrink-0 grid-cols-2 gap-2 border-b px-3 py-2 @lg:grid-cols-[1fr_9rem_9rem] md:px-5">
      <label className="group control flex h-8 touch:h-11 items-center gap-2 focus-within:border-accent focus-within:outline-1 focus-within:outline-accent @max-lg:col-span-2">
        <Search className="text-faint" />
        <input
          ref={field}
          type="search"
          autoComplete="off"
          maxLength={300}
          aria-label={t("search")}
          placeholder={t("search")}
          value={typed}
          onChange={({ target }) => onType(target.value)}
          onKeyDown={(event) => {
            // The list takes the arrow from there.
            if (event.key === "ArrowDown" && !isComposing(event)) event.currentTarget.blur();
          }}
          className="min-w-0 flex-1 outline-none"
        />
        <span aria-hidden className="flex touch:hidden group-focus-within:hidden">
          <Kbd>/</Kbd>
        </span>
      </label>
      <Select
        aria-label={t("type")}
        value={address.type ?? ""}
        onChange={({ target }) => set({ type: readMemoryAddress({ type: target.value }).type })}
      >
        <option value="">{t("anyType")}</option>
        {TYPES.map((type) => (
          <option key={type} value={type}>
            {t(type)}
          </option>
        ))}
      </Select>
      <Select
        aria-label={t("state")}
        value={address.state ?? ""}
        onChange={({ target }) => set({ state: readMemoryAddress({ state: target.value }).state })}
      >
        <option value="">{t("active")}</option>
        {VIEWS.map((view) => (
          <option key={view} value={view}>
            {t(view)}
          </option>
        ))}
      </Select>
    </search>
  );
}
