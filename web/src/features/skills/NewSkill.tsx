import { useMutation } from "@tanstack/react-query";
import { FileArchive, FolderOpen } from "lucide-react";
import { type ChangeEvent, useRef, useState } from "react";
import { call, Refusal, type Skill, upload, useAction, useVerb } from "@/api";
import { useProjects } from "@/features/projects/state";
import { isAdmin, useMe } from "@/features/roster";
import { formatList } from "@/i18n/format";
import { submitting } from "@/lib/form";
import { Button, Dialog, DialogFooter, Field, Notice, Select, Textarea, toast, toastProblem } from "@/ui";
import { t } from "./strings";
import { zip } from "./zip";

const MOST_FILES = 500;
const MOST_BYTES = 20_000_000;

export function NewSkill({ onClose }: { onClose: () => void }) {
  const me = useMe();
  const projects = useProjects();
  const agents = useVerb("agent_list", {}).data?.agents.filter(
    ({ engine, owner }) => engine !== "external" && (isAdmin(me) || owner === me.handle),
  );
  const [picked, setPicked] = useState<string>();
  const [text, setText] = useState(t("template"));
  const chosen = picked ?? (isAdmin(me) ? "" : agents?.[0] ? `@${agents[0].handle}` : projects[0]?.id);
  const scope = chosen?.startsWith("@") ? { agent: chosen.slice(1) } : { project: chosen || null };

  function done(skills: Skill[]) {
    toast(t("added", { names: formatList(skills.map(({ name }) => name)) }));
    onClose();
  }
  const creating = useAction("skill_create", { onSuccess: (skill) => done([skill]) });
  const importing = useMutation({
    mutationFn: async ({ files, replace }: { files: File[]; replace: boolean }) => {
      const file = await upload(files[0]?.webkitRelativePath === "" ? files[0] : await zip(files));
      return call("skill_import", { ...scope, file: file.id, replace });
    },
    onSuccess: ({ skills }) => done(skills),
  });
  const clashing = importing.error instanceof Refusal && importing.error.reason === "skill_exists";

  function take({ target }: ChangeEvent<HTMLInputElement>) {
    const files = [...(target.files ?? [])].filter((file) => !file.webkitRelativePath.includes("/.git/"));
    target.value = "";
    if (files.length > MOST_FILES || files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
      toastProblem(t("tooMuch"));
    } else if (files.length > 0) {
      creating.reset();
      importing.mutate({ files, replace: false });
    }
  }
  function create() {
    importing.reset();
    creating.mutate({ ...scope, text });
  }
  const fileInput = useRef<HTMLInputElement>(null);
  const folderInput = useRef<HTMLInputElement>(null);

  return (
    <Dialog wide title={t("add")} description={t("addHint")} onClose={onClose}>
      {chosen === undefined ? (
        agents && <Notice>{t("noScope")}</Notice>
      ) : (
        <form onSubmit={submitting(create)} className="flex flex-col gap-4">
          <div className="flex flex-wrap items-end gap-2">
            <Field label={t("scope")} className="min-w-48 flex-1">
              <Select value={chosen} onChange={({ target }) => setPicked(target.value)}>
                {isAdmin(me) && <option value="">{t("workspace")}</option>}
                {projects.length > 0 && (
                  <optgroup label={t("projects")}>
                    {projects.map(({ id, name }) => (
                      <option key={id} value={id}>
                        {name}
                      </option>
                    ))}
                  </optgroup>
                )}
                {Boolean(agents?.length) && (
                  <optgroup label={t("agents")}>
                    {agents?.map(({ handle }) => (
                      <option key={handle}>@{handle}</option>
                    ))}
                  </optgroup>
                )}
              </Select>
            </Field>
            <Button icon={FolderOpen} busy={importing.isPending} onClick={() => folderInput.current?.click()}>
              {t("folder")}
            </Button>
            <Button icon={FileArchive} busy={importing.isPending} onClick={() => fileInput.current?.click()}>
              {t("zip")}
            </Button>
            <input hidden ref={folderInput} type="file" {...{ webkitdirectory: "" }} onChange={take} />
            <input hidden ref={fileInput} type="file" accept=".zip,.skill,.md" onChange={take} />
          </div>
          <Field label={t("orWrite")}>
            <Textarea
              rows={12}
              spellCheck={false}
              className="font-mono text-sm"
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          </Field>
          <DialogFooter error={creating.error ?? importing.error}>
            {clashing && (
              <Button
                variant="danger"
                onClick={() => importing.mutate({ files: importing.variables?.files ?? [], replace: true })}
              >
                {t("replace")}
              </Button>
            )}
            <Button
              type="submit"
              variant="primary"
              busy={creating.isPending}
              disabled={text === t("template")}
            >
              {t("create")}
            </Button>
          </DialogFooter>
        </form>
      )}
    </Dialog>
  );
}
