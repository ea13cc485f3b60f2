import { folded, matching } from "@/lib/matching";

interface Named {
  names: string[];
  also?: string;
}

// Chinese is typed without spaces: "创建任务" is two words.
const WORDS = new Intl.Segmenter("zh", { granularity: "word" });

/** Those whose name holds what was typed, and then those that have all of its words, in any order. */
export function ranked<T extends Named>(items: T[], typed: string): T[] {
  const byName = matching(items, typed, ({ names }) => names);
  const words = [...WORDS.segment(folded(typed))]
    .filter((part) => part.isWordLike)
    .map(({ segment }) => segment);
  if (words.length === 0) return byName;
  const byWords = items.filter(({ names, also = "" }) => {
    const all = ` ${folded([...names, also].join(" "))}`;
    return words.every((word) => all.includes(/^[a-z]/.test(word) ? ` ${word}` : word));
  });
  return [...new Set([...byName, ...byWords])];
}
