import { useState } from "react";
import { isAdmin, useMembers } from "@/features/roster";
import { Field, Select } from "@/ui";
import { t } from "./pageStrings";
import { EVERYONE } from "./state";

export interface Access {
  may_place: string[];
  may_command: string[];
}

interface AccessProps {
  /** Null for the built-in computer. */
  owner: string | null;
  access: Access;
  /** A pod takes no other agent. */
  isPod?: boolean;
  onChange: (change: Partial<Access>) => void;
}

export function AccessFields({ owner, access, isPod, onChange }: AccessProps) {
  const rights: (keyof Access)[] = isPod ? ["may_command"] : ["may_command", "may_place"];
  return rights.map((right) => (
    <Who
      key={right}
      right={right}
      owner={owner}
      handles={access[right]}
      onChange={(handles) => onChange({ [right]: handles })}
    />
  ));
}

interface WhoProps {
  right: keyof Access;
  owner: string | null;
  handles: string[];
  onChange: (handles: string[]) => void;
}

function Who({ right, owner, handles, onChange }: WhoProps) {
  const [scope, setScope] = useState(
    handles.includes(EVERYONE) ? EVERYONE : handles.length ? "some" : "owner",
  );
  const others = useMembers().filter(
    (each) => each.kind === "person" && each.active && (owner ? each.handle !== owner : !isAdmin(each)),
  );
  function choose(chosen: string) {
    setScope(chosen);
    onChange(chosen === EVERYONE ? [EVERYONE] : []);
  }
  const toggle = (handle: string) =>
    onChange(handles.includes(handle) ? handles.filter((each) => each !== handle) : [...handles, handle]);
  return (
    <div className="flex flex-col gap-2">
      <Field label={t(right)} hint={t(`${right}_hint`)}>
        <Select value={scope} onChange={({ target }) => choose(target.value)}>
          <option value="owner">{t(owner ? "onlyMe" : "onlyAdmins")}</option>
          {(others.length > 0 || scope === "some") && <option value="some">{t("somePeople")}</option>}
          <option value={EVERYONE}>{t("everyone")}</option>
        </Select>
      </Field>
      {scope === "some" && (
        <fieldset aria-label={t(right)} className="max-h-36 min-w-0 overflow-y-auto rounded-lg border p-1">
          {others.map(({ handle, name }) => (
            <label
              key={handle}
              className="flex h-7 touch:h-11 items-center gap-2 rounded-md px-2 text-sm hover:bg-hover"
            >
              <input
                type="checkbox"
                checked={handles.includes(handle)}
                onChange={() => toggle(handle)}
                className="accent-accent"
              />
              <span className="truncate">{name}</span>
              <span className="truncate text-faint">@{handle}</span>
            </label>
          ))}
        </fieldset>
      )}
    </div>
  );
}
