import { create } from "zustand";
import { readStored, writeStored } from "@/lib/stored";

const inPath = (scheme: string) => (path: string) => {
  const [, drive, rest] = /^([a-z]:)(\\.*)/i.exec(path) ?? [];
  const names = rest ? rest.split("\\") : path.split("/");
  return `${scheme}://file${drive ? `/${drive}` : ""}${names.map(encodeURIComponent).join("/")}`;
};
const inQuery = (scheme: string) => (path: string) => `${scheme}://open?file=${encodeURIComponent(path)}`;

export const EDITORS = [
  { name: "VS Code", link: inPath("vscode") },
  { name: "Cursor", link: inPath("cursor") },
  { name: "Zed", link: inPath("zed") },
  { name: "IntelliJ IDEA", link: inQuery("idea") },
  { name: "PyCharm", link: inQuery("pycharm") },
  { name: "WebStorm", link: inQuery("webstorm") },
];

const STORED = "crewroom.editor";
const useChoice = create(() => ({ name: readStored<string>(STORED) }));

export function useMyEditor() {
  const { name } = useChoice();
  return EDITORS.find((editor) => editor.name === name);
}

export function rememberEditor(name: string) {
  writeStored(STORED, name);
  useChoice.setState({ name });
}
