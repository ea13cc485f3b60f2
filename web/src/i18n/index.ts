import i18next from "i18next";
import { create } from "zustand";
import { loadServerWords } from "./serverWords";

export type Language = "en" | "zh";
export const LANGUAGES: Record<Language, string> = { en: "English", zh: "简体中文" };

const STORED = "crewroom.language";
const preferred = globalThis.localStorage?.getItem(STORED) ?? globalThis.navigator?.language;
const languageOf = (tag?: string | null): Language => (tag?.startsWith("zh") ? "zh" : "en");
const useStore = create(() => ({ language: languageOf(preferred) }));

async function turnTo(language: Language) {
  if (language === "zh") await loadServerWords();
  useStore.setState({ language });
}

// Chosen in another tab or window.
globalThis.addEventListener?.("storage", ({ key, newValue }) => {
  if (key === STORED) turnTo(languageOf(newValue));
});

export const language = () => useStore.getState().language;
export const otherLanguage = (): Language => (language() === "en" ? "zh" : "en");
export const useLanguage = () => useStore((state) => state.language);

/** For `Intl` and `<html lang>`. English keeps the browser's region, and with it its clock and date order. */
export function locale(): string {
  if (language() === "zh") return "zh-CN";
  return /^en-[A-Z]{2}$/.exec(globalThis.navigator?.language ?? "")?.[0] ?? "en";
}

export function setLanguage(chosen: Language) {
  localStorage.setItem(STORED, chosen);
  return turnTo(chosen);
}

// React escapes what it renders, and a user's text must never be read as a placeholder.
i18next.init({
  resources: {},
  initAsync: false,
  interpolation: { escapeValue: false, skipOnVariables: true },
});

export type InBoth = [shown: string, other: string];

type Key<English> = {
  [K in keyof English]: K extends `${infer Stem}_${"one" | "other"}` ? Stem : K;
}[keyof English] &
  string;
type Placeholders<Text> = Text extends `${string}{{${infer Name}}}${infer Rest}`
  ? Name | Placeholders<Rest>
  : never;
type Needed<English, K extends string> = K extends keyof English
  ? Placeholders<English[K]>
  : "count" | Placeholders<English[`${K}_other` & keyof English]>;
type Values<Names extends string> = [Names] extends [never] ? [] : [Record<Names, string | number>];

/**
 * A feature's strings, and the `t` that reads them. English plurals are `key_one` and `key_other`;
 * Chinese has just `key`. A missing translation or placeholder value is a type error.
 */
export function strings<const English extends Record<string, string>>(
  feature: string,
  texts: { en: English; zh: NoInfer<Record<Key<English>, string>> },
) {
  i18next.addResourceBundle("en", feature, texts.en);
  i18next.addResourceBundle("zh", feature, texts.zh);
  function read(lng: Language, key: string, replace: Record<string, string | number> = {}): string {
    const count = typeof replace.count === "number" ? { count: replace.count } : {};
    return i18next.t(key, { ns: feature, lng, replace, ...count });
  }
  const t = <K extends Key<English>>(key: K, ...[values]: Values<Needed<English, K>>) =>
    read(language(), key, values);
  /** In the reader's language and then in the other, for what is found by its words in either. */
  t.inBoth = <K extends Key<English>>(key: K, ...[values]: Values<Needed<English, K>>): InBoth => [
    read(language(), key, values),
    read(otherLanguage(), key, values),
  ];
  return t;
}

/** A feature's string for a key that the server chose, if it has one. */
export const stringIf = (feature: string, key: string, replace: Record<string, string> = {}) =>
  i18next.getResource("en", feature, key) === undefined
    ? undefined
    : i18next.t(key, { ns: feature, lng: language(), replace });
