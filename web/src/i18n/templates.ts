// The server's sentences are translated by their English, in which `{}` stands for a value. The Chinese takes
// the values in order with `{}`, or by number with `{2}`. A value that is itself a known sentence is translated too.

const DEEPEST = 4;
const MOST_SENTENCES = 8;

/** The values that make `pieces` into the text. Each ends at the first place that it can, so the time is linear. */
function valuesIn(text: string, [first = "", ...rest]: string[]): string[] | undefined {
  const last = rest.pop();
  if (last === undefined) return text === first ? [] : undefined;
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const end = text.length - last.length;
  const values: string[] = [];
  let from = first.length;
  for (const piece of rest) {
    const at = text.indexOf(piece, from);
    if (at < 0) return undefined;
    values.push(text.slice(from, at));
    from = at + piece.length;
  }
  return from <= end ? [...values, text.slice(from, end)] : undefined;
}

export function translator(chinese: Record<string, string>) {
  const fixed = (pieces: string[]) => pieces.join("").length;
  const templates = Object.entries(chinese)
    .map(([english, translation]) => ({ pieces: english.split("{}"), translation }))
    .sort((a, b) => fixed(b.pieces) - fixed(a.pieces));

  /** By the one template that says the most of it. */
  function whole(text: string, depth = 0): string | undefined {
    for (const { pieces, translation } of templates) {
      // A sentence that ends in another may stand without it.
      const values = valuesIn(text, pieces) ?? (pieces.at(-1) ? undefined : valuesIn(`${text} `, pieces));
      if (!values) continue;
      let next = 0;
      return translation.replace(/\{(\d?)\}/g, (_, number) => {
        const value = values[number ? number - 1 : next++] ?? "";
        return (depth < DEEPEST && inParts(value.trim(), depth + 1)) || value;
      });
    }
    return undefined;
  }

  /** As `whole`, or else sentence by sentence. What is not known stays as it came. */
  function inParts(text: string, depth = 0): string | undefined {
    const known = text ? whole(text, depth) : undefined;
    if (known !== undefined) return known;
    const ends = [...text.matchAll(/[.?] /g)].slice(0, MOST_SENTENCES).map(({ index }) => index + 1);
    for (const end of ends.toReversed()) {
      const head = whole(text.slice(0, end), depth);
      if (head) return head + (inParts(text.slice(end + 1), depth) ?? text.slice(end + 1));
    }
    for (const end of ends) {
      const tail = whole(text.slice(end + 1), depth);
      if (tail) return `${text.slice(0, end)} ${tail}`;
    }
    return undefined;
  }

  return { whole, inParts };
}
