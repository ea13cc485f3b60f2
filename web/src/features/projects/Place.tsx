import { FolderGit2 } from "lucide-react";
import { useState } from "react";
import { type ProjectSuggestion, useAction } from "@/api";
import { computerName, FolderPicker, useComputer, useComputers } from "@/features/computers";
import { Button, Field, Select } from "@/ui";
import { t } from "./pageStrings";

export interface Place extends ProjectSuggestion {
  computer: string;
}

/** Those on which I may choose a folder. */
export const useMyComputers = () => useComputers()?.filter(({ yours, revoked }) => yours && !revoked);

interface ChooserProps {
  /** Where to start looking, by computer. */
  folders?: Record<string, string>;
  onChosen: (place: Place) => void;
  onCancel: () => void;
}

export function PlaceChooser({ folders = {}, onChosen, onCancel }: ChooserProps) {
  const mine = useMyComputers() ?? [];
  const [picked, setPicked] = useState<string>();
  const computer = picked ?? (mine.find(({ id }) => id in folders) ?? mine[0])?.id;
  const examining = useAction("project_examine");
  if (!computer) return null;
  return (
    <>
      {mine.length > 1 && (
        <Field label={t("computer")}>
          <Select
            value={computer}
            onChange={({ target }) => {
              setPicked(target.value);
              examining.reset();
            }}
          >
            {mine.map((each) => (
              <option key={each.id} value={each.id}>
                {computerName(each)}
              </option>
            ))}
          </Select>
        </Field>
      )}
      <FolderPicker
        key={computer}
        repositories
        computer={computer}
        start={folders[computer]}
        saving={examining}
        onPick={(path) =>
          examining.mutate({ computer, path }, { onSuccess: (found) => onChosen({ ...found, computer }) })
        }
      >
        <Button onClick={onCancel}>{t("cancel")}</Button>
      </FolderPicker>
    </>
  );
}

export function ChosenPlace({
  place,
  onChange,
}: {
  place: Pick<Place, "computer" | "path">;
  onChange: () => void;
}) {
  const computer = useComputer(place.computer);
  return (
    <div className="flex flex-wrap items-center justify-end gap-x-2.5 rounded-lg border bg-sunken py-1.5 pr-1.5 pl-3">
      <FolderGit2 className="text-accent" />
      <p className="wrap-anywhere min-w-0 flex-1 basis-48 text-sm">
        <span className="font-mono text-xs">{place.path}</span>
        {computer?.owner && <span className="text-faint"> · {computerName(computer)}</span>}
      </p>
      <Button size="sm" variant="ghost" onClick={onChange}>
        {t("changeFolder")}
      </Button>
    </div>
  );
}
