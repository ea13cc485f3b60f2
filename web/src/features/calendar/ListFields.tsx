import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { MemberPicker, useRoster } from "@/features/roster";
import { Avatar, Button, IconButton, Menu, MenuItem, Popover } from "@/ui";
import { t } from "./strings";
import type { FieldsProps } from "./WhenFields";
import { reminderInWords } from "./words";

const REMINDERS = [0, 5, 10, 15, 30, 60, 120, 1440, 2880, 10_080];
const MOST_REMINDERS = 5;

function List({ label, children }: { label: string; children: ReactNode }) {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium text-sm">{label}</legend>
      <div className="flex flex-wrap items-center gap-1.5">{children}</div>
    </fieldset>
  );
}

function Pill({ name, onRemove, children }: { name: string; onRemove: () => void; children?: ReactNode }) {
  return (
    <span className="flex min-h-7 max-w-full items-center gap-1.5 rounded-md bg-active pr-0.5 pl-2 text-sm">
      {children}
      <span className="truncate">{name}</span>
      <IconButton icon={X} size="sm" label={t("remove", { name })} onClick={onRemove} />
    </span>
  );
}

export function AttendeesField({ draft: { attendees }, set }: FieldsProps) {
  const named = useRoster();
  const [picking, setPicking] = useState(false);
  return (
    <List label={t("attendees")}>
      {attendees.map((handle) => (
        <Pill
          key={handle}
          name={named(handle).name}
          onRemove={() => set({ attendees: attendees.filter((each) => each !== handle) })}
        >
          <Avatar member={named(handle)} size={18} />
        </Pill>
      ))}
      <Popover
        label={t("invite")}
        open={picking}
        onOpenChange={setPicking}
        className="w-80 p-3"
        trigger={
          <Button size="sm" variant="ghost" icon={Plus}>
            {t("invite")}
          </Button>
        }
      >
        <MemberPicker
          except={attendees}
          onPick={({ handle }) => {
            set({ attendees: [...attendees, handle] });
            setPicking(false);
          }}
        />
      </Popover>
    </List>
  );
}

export function RemindersField({ draft: { reminders }, set }: FieldsProps) {
  return (
    <List label={t("reminders")}>
      {reminders.map((minutes) => (
        <Pill
          key={minutes}
          name={reminderInWords(minutes)}
          onRemove={() => set({ reminders: reminders.filter((each) => each !== minutes) })}
        />
      ))}
      {reminders.length < MOST_REMINDERS && (
        <Menu
          align="start"
          trigger={
            <Button size="sm" variant="ghost" icon={Plus}>
              {t("addReminder")}
            </Button>
          }
        >
          {REMINDERS.filter((minutes) => !reminders.includes(minutes)).map((minutes) => (
            <MenuItem key={minutes} onSelect={() => set({ reminders: [...reminders, minutes] })}>
              {reminderInWords(minutes)}
            </MenuItem>
          ))}
        </Menu>
      )}
    </List>
  );
}
