import { call, type InboxItem, type Memory } from "@/api";
import { Button, toastRefusal } from "@/ui";
import { showOverlay } from "./overlay";
import { Proposed } from "./Proposal";
import { Wording } from "./parts";
import { t } from "./strings";

/** From the item itself, whose buttons accept the very version that it shows. */
export function InboxProposal({ item: { text, values } }: { item: InboxItem }) {
  const { scope = "", type, replaces, newer } = values;
  return (
    <>
      <Proposed text={text} scope={scope} type={type as Memory["type"]} />
      {replaces && (
        <div className="rounded-md border bg-sunken px-2.5 py-1.5 text-faint text-sm">
          <p className="font-medium text-xs">{t("wouldSupersede")}</p>
          <p className="wrap-anywhere whitespace-pre-wrap line-through">
            <Wording text={replaces} />
          </p>
        </div>
      )}
      {newer && (
        <div className="rounded-md bg-warn-soft px-2.5 py-1.5 text-sm">
          <p className="font-medium text-warn text-xs">{t("rivalsHint")}</p>
          <p className="wrap-anywhere whitespace-pre-wrap">
            <Wording text={newer} />
          </p>
        </div>
      )}
      {replaces && <p className="text-faint text-xs">{t("afresh")}</p>}
    </>
  );
}

export function EditFirst({ memory }: { memory: string }) {
  const edit = () =>
    call("memory_get", { memory }).then((entry) => showOverlay({ name: "edit", entry }), toastRefusal);
  return (
    <Button size="sm" onClick={edit}>
      {t("editFirst")}
    </Button>
  );
}
