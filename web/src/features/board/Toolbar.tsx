import clsx from "clsx";
import {
  ArrowDownWideNarrow,
  FolderGit2,
  type LucideIcon,
  Search,
  SignalHigh,
  Tag,
  UserRound,
} from "lucide-react";
import { type ReactNode, type RefObject, useEffect, useEffectEvent, useState } from "react";
import { useProjects } from "@/features/projects";
import { useMembers } from "@/features/roster";
import { AssigneeFace, Chooser, LabelDot, PriorityIcon, useLabels } from "@/features/tasks";
import { isComposing } from "@/lib/keys";
import { matching } from "@/lib/matching";
import { Button, Popover } from "@/ui";
import { type BoardAddress, CREW, NOBODY, SORTS } from "./address";
import { t } from "./strings";

const SETTLE_MS = 150;
const PILL =
  "inline-flex h-7 touch:h-11 max-w-48 shrink-0 items-center gap-1.5 rounded-md border px-2 text-sm hover:bg-active";
const pill = (on: boolean) =>
  clsx(PILL, on ? "border-accent/40 bg-accent-soft text-accent" : "border-transparent text-soft");

export const NO_FILTERS = {
  q: undefined,
  assignee: undefined,
  project: undefined,
  label: undefined,
  priority: undefined,
  mine: undefined,
};
export const isFiltered = (address: BoardAddress) =>
  Object.keys(NO_FILTERS).some((key) => address[key as keyof typeof NO_FILTERS]);

interface ToolbarProps {
  address: BoardAddress;
  set: (change: BoardAddress) => void;
  sortable: boolean;
  field: RefObject<HTMLInputElement | null>;
  /** The keyboard leaves the text field for the cards. */
  onLeave: () => void;
}

export function Toolbar(props: ToolbarProps) {
  const { address, set, sortable } = props;
  const projects = useProjects();
  const face = (assignee: string | null, for_crew = false) => <AssigneeFace task={{ assignee, for_crew }} />;
  const assignees = [
    { value: CREW, name: t("crew"), icon: face(null, true) },
    { value: NOBODY, name: t("unassigned"), icon: face(null) },
    ...useMembers()
      .filter(({ active }) => active)
      .map(({ handle, name }) => ({ value: handle, name, icon: face(handle) })),
  ];
  const labels = useLabels().map((label) => ({
    value: label,
    name: label,
    icon: <LabelDot label={label} />,
  }));
  const priorities = [9, 8, 7, 6, 5, 4, 3, 2, 1].map((value) => ({
    value,
    name: t(value === 9 ? "priorityOnly" : "priorityFrom", { value }),
    icon: <PriorityIcon priority={value} />,
  }));
  return (
    <search
      aria-label={t("filters")}
      className="flex shrink-0 items-center gap-1 overflow-x-auto border-b px-2 py-1.5 [scrollbar-width:none] md:px-3"
    >
      <TextFilter {...props} />
      <button
        type="button"
        aria-pressed={!!address.mine}
        title={t("mineHint")}
        onClick={() => set({ mine: !address.mine || undefined })}
        className={pill(!!address.mine)}
      >
        {t("mine")}
      </button>
      <Filter
        icon={UserRound}
        label={t("assignee")}
        value={address.assignee}
        options={assignees}
        onChange={(assignee) => set({ assignee })}
      />
      {(projects.length > 0 || address.project) && (
        <Filter
          icon={FolderGit2}
          label={t("project")}
          value={address.project}
          options={projects.map(({ id, name }) => ({ value: id, name }))}
          onChange={(project) => set({ project })}
        />
      )}
      <Filter
        icon={Tag}
        label={t("label")}
        value={address.label}
        options={labels}
        onChange={(label) => set({ label })}
      />
      <Filter
        icon={SignalHigh}
        label={t("priority")}
        value={address.priority}
        options={priorities}
        onChange={(priority) => set({ priority })}
      />
      {isFiltered(address) && (
        <Button variant="ghost" size="sm" onClick={() => set(NO_FILTERS)}>
          {t("clear")}
        </Button>
      )}
      <span className="flex-1" />
      {sortable && (
        <Filter
          icon={ArrowDownWideNarrow}
          label={t("sort")}
          none={t("boardOrder")}
          value={address.sort}
          options={SORTS.map((value) => ({ value, name: t(`sort_${value}`) }))}
          onChange={(sort) => set({ sort })}
        />
      )}
    </search>
  );
}

function TextFilter({ address: { q = "" }, set, field, onLeave }: ToolbarProps) {
  // What is typed shows at once, and reaches the address when the typing pauses.
  const [typed, setTyped] = useState<string>();
  const settle = useEffectEvent((text: string) => set({ q: text || undefined }));
  useEffect(() => {
    if (typed === undefined) return;
    if (typed === q) return setTyped(undefined);
    const timer = setTimeout(() => settle(typed), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [typed, q]);
  return (
    <label className="flex h-7 touch:h-11 w-36 shrink-0 items-center gap-2 rounded-md px-2 focus-within:bg-active md:w-52">
      <Search className="text-faint" />
      <input
        ref={field}
        aria-label={t("filter")}
        placeholder={t("filter")}
        maxLength={300}
        value={typed ?? q}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          if (isComposing(event) || !["Escape", "Enter", "ArrowDown"].includes(event.key)) return;
          event.preventDefault();
          if (event.key === "Escape") setTyped("");
          event.currentTarget.blur();
          onLeave();
        }}
        className="min-w-0 flex-1 text-sm touch:text-lg outline-none"
      />
    </label>
  );
}

interface FilterProps<T> {
  icon: LucideIcon;
  label: string;
  none?: string;
  value: T | undefined;
  options: { value: T; name: string; icon?: ReactNode }[];
  onChange: (value: T | undefined) => void;
}

function Filter<T>({ icon: Icon, label, none = t("any"), value, options, onChange }: FilterProps<T>) {
  const [query, setQuery] = useState<string>();
  const chosen = value !== undefined && (options.find((each) => each.value === value)?.name ?? String(value));
  const choices = matching(
    [{ value: undefined, name: none, icon: null }, ...options],
    query?.trim() ?? "",
    ({ name }) => [name],
  ).map((option) => ({
    chosen: option.value === value,
    pick() {
      setQuery(undefined);
      onChange(option.value);
    },
    look: (
      <>
        {option.icon}
        <span className="truncate">{option.name}</span>
      </>
    ),
  }));
  const trigger = (
    <button type="button" aria-label={chosen ? `${label}: ${chosen}` : label} className={pill(!!chosen)}>
      <Icon className="size-3.5" />
      <span className="truncate">{chosen || label}</span>
    </button>
  );
  return (
    <Popover
      trigger={trigger}
      label={label}
      open={query !== undefined}
      onOpenChange={(open) => setQuery(open ? "" : undefined)}
      className="w-60"
    >
      <Chooser label={label} query={query ?? ""} onQuery={setQuery} choices={choices} />
    </Popover>
  );
}
