import { Footprints, Pencil, PersonStanding, Trash2, Upload } from "lucide-react";
import { type FormEvent, useRef, useState } from "react";
import { call, type Figure, upload, useAction } from "@/api";
import { isAdmin, useMe } from "@/features/roster";
import { formatBytes } from "@/i18n/format";
import { explain } from "@/i18n/refusals";
import {
  Badge,
  Button,
  ConfirmDialog,
  Dialog,
  DialogActions,
  Field,
  IconButton,
  Input,
  Notice,
  RefusalNotice,
  Section,
  toast,
} from "@/ui";
import { NoRows, Row, Rows } from "@/ui/Rows";
import { Preview } from "./Preview";
import { useFigures } from "./state";
import { t } from "./strings";
import { creditOf } from "./Terms";

/** The workspace's models and motions, in Settings. */
export function Figures() {
  const { data, error, refetch } = useFigures();
  const [opened, setOpened] = useState<string>();
  const [busy, setBusy] = useState(false);
  const [problems, setProblems] = useState<string[]>([]);
  const input = useRef<HTMLInputElement>(null);

  async function take(files: File[]) {
    setProblems([]);
    setBusy(true);
    for (const file of files) {
      try {
        const figure = await call("figure_import", { file: (await upload(file)).id });
        toast(t("imported", { name: figure.name }));
        // Its licence is the first thing to read.
        if (figure.kind === "model" && files.length === 1) setOpened(figure.id);
      } catch (refusal) {
        setProblems((before) => [...before, `${file.name}: ${explain(refusal)}`]);
      }
    }
    setBusy(false);
  }

  const rows = (kind: Figure["kind"], none: string) => {
    const figures = data?.figures.filter((each) => each.kind === kind);
    if (figures?.length === 0) return <NoRows>{none}</NoRows>;
    return (
      <Rows>
        {figures?.map((figure) => (
          <FigureRow key={figure.id} figure={figure} onOpen={() => setOpened(figure.id)} />
        ))}
      </Rows>
    );
  };
  const model = data?.figures.find(({ id }) => id === opened);
  return (
    <>
      <Section
        title={t("avatars")}
        hint={t("hint")}
        actions={
          <Button size="sm" icon={Upload} busy={busy} onClick={() => input.current?.click()}>
            {t("import")}
          </Button>
        }
      >
        <input
          hidden
          multiple
          ref={input}
          type="file"
          accept=".vrm,.vrma"
          onChange={({ target }) => {
            take([...(target.files ?? [])]);
            target.value = "";
          }}
        />
        <RefusalNotice error={error} onRetry={refetch} />
        {problems.map((problem) => (
          <Notice key={problem} tone="danger">
            {problem}
          </Notice>
        ))}
        {rows("model", t("noModels"))}
      </Section>
      <Section title={t("motions")} hint={t("motionsHint")}>
        {rows("motion", t("noMotions"))}
      </Section>
      {model && <Preview model={model} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function FigureRow({ figure, onOpen }: { figure: Figure; onOpen: () => void }) {
  const me = useMe();
  const [asking, setAsking] = useState<"rename" | "delete" | null>(null);
  const close = () => setAsking(null);
  const { id, name, size, importer } = figure;
  const isModel = figure.kind === "model";
  const facts = [isModel && creditOf(figure), formatBytes(size), t("importedBy", { importer })];
  return (
    <>
      <Row
        lead={isModel ? <PersonStanding /> : <Footprints />}
        title={name}
        onOpen={isModel ? onOpen : undefined}
        badges={isModel && <Badge>{t("version", { version: figure.version })}</Badge>}
        detail={<p className="line-clamp-2">{facts.filter(Boolean).join(" · ")}</p>}
      >
        {(importer === me.handle || isAdmin(me)) && (
          <>
            <IconButton
              icon={Pencil}
              label={t("renameNamed", { name })}
              onClick={() => setAsking("rename")}
            />
            <IconButton
              icon={Trash2}
              label={t("deleteNamed", { name })}
              onClick={() => setAsking("delete")}
            />
          </>
        )}
      </Row>
      {asking === "rename" && <Rename figure={figure} onClose={close} />}
      {asking === "delete" && (
        <ConfirmDialog
          danger
          title={t("deleteNamed", { name })}
          description={t(isModel ? "deleteModel" : "deleteMotion")}
          action={t("delete")}
          onConfirm={() => call("figure_delete", { figure: id })}
          onClose={close}
        />
      )}
    </>
  );
}

function Rename({ figure, onClose }: { figure: Figure; onClose: () => void }) {
  const [name, setName] = useState(figure.name);
  const renaming = useAction("figure_rename", { onSuccess: onClose });

  function submit(event: FormEvent) {
    event.preventDefault();
    renaming.mutate({ figure: figure.id, name });
  }

  return (
    <Dialog title={t("renameNamed", { name: figure.name })} onClose={onClose}>
      <form onSubmit={submit} className="flex flex-col gap-4">
        <Field label={t("name")}>
          <Input required maxLength={80} value={name} onChange={({ target }) => setName(target.value)} />
        </Field>
        <RefusalNotice error={renaming.error} />
        <DialogActions>
          <Button type="submit" variant="primary" busy={renaming.isPending}>
            {t("save")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
