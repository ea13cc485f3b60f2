import { folded } from "@/lib/matching";

const LEAD_IN = 60;
const LENGTH = 320;
const UNSPACED = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}\\p{Script=Thai}";
const TERM = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const SPACED_START = /^[\p{Script=Latin}\d]/u;

/** The part of a text around its first hit. Parts at odd places are hits. One line needs a short `leadIn`. */
export function excerpt(text: string, query: string, leadIn = LEAD_IN): string[] {
  // Folded one character at a time, so that every place in it is the same place in the text.
  const plain = text.replace(/./gs, (character) =>
    folded(character).length === 1 ? folded(character) : character,
  );
  const terms = (folded(query).match(TERM) ?? []).sort((a, b) => b.length - a.length);
  const pattern = terms.map((term) =>
    SPACED_START.test(term) ? `(?<![\\p{Script=Latin}\\d])${term}` : term,
  );
  const hits = terms.length ? [...plain.matchAll(new RegExp(pattern.join("|"), "gu"))] : [];

  const first = hits[0]?.index ?? 0;
  const earliest = first < 2 * leadIn ? 0 : first - leadIn;
  // At the start of a word, if there is one before the hit.
  const start = earliest && earliest + text.slice(earliest, first).indexOf(" ") + 1;
  const end = start + LENGTH;
  const parts: string[] = [];
  let done = start;
  for (const hit of hits.filter(({ index }) => index < end)) {
    parts.push(text.slice(done, hit.index), text.slice(hit.index, hit.index + hit[0].length));
    done = hit.index + hit[0].length;
  }
  parts.push(text.slice(done, end) + (end < text.length ? "…" : ""));
  return start > 0 ? parts.with(0, `…${parts[0]}`) : parts;
}
