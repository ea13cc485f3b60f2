// The app's first screen. Every other page comes from the server that is chosen here.
import { App } from "@capacitor/app";
import { codesSeen } from "./camera";
import { connect, isCode, Server } from "./server";
import { language, type Text, t } from "./strings";

const part = <Kind extends HTMLElement>(selector: string) => document.querySelector(selector) as Kind;
const [scanner, address] = [part<HTMLDialogElement>("dialog"), part<HTMLInputElement>("#address")];

function say(problem?: string) {
  Object.assign(part("#problem"), { hidden: !problem, textContent: problem ?? "" });
}

function setBusy(busy: boolean) {
  for (const button of document.querySelectorAll<HTMLButtonElement>("main button")) button.disabled = busy;
  part("#connect").textContent = t(busy ? "connecting" : "connect");
}

async function goTo(text: string) {
  say();
  setBusy(true);
  say(await connect(text).catch(String));
  setBusy(false);
}

async function scan(): Promise<string | undefined> {
  say();
  part("#aim").textContent = t("aim");
  scanner.showModal();
  try {
    for await (const text of codesSeen(part("video"), () => scanner.open)) {
      if (isCode(text)) return text;
      part("#aim").textContent = t("otherCode");
    }
  } catch {
    say(t("noCamera"));
  } finally {
    scanner.close();
  }
}

document.documentElement.lang = language;
for (const each of document.querySelectorAll<HTMLElement>("[data-text]"))
  each.textContent = t(each.dataset.text as Text);

part("#scan").onclick = async () => {
  const code = await scan();
  if (code) await goTo(code);
};
part("#cancel").onclick = () => scanner.close();
part("form").onsubmit = (event) => {
  event.preventDefault();
  goTo(address.value.trim());
};
App.addListener("backButton", () => (scanner.open ? scanner.close() : App.minimizeApp()));

Server.state().then(({ origin, failed }) => {
  if (!origin) return;
  const { host } = new URL(origin);
  if (failed) say(t("unreachable", host));
  const textContent = t(failed ? "retry" : "back", host);
  Object.assign(part("#back"), { hidden: false, textContent, onclick: () => goTo(origin) });
});
