const INTRODUCES = /(wrote|schrieb|a écrit|escribió|写道)\s*[:：]\s*$/i;
const RULE = /^\s*(-{2,}\s*(original message|原始邮件|回复的原邮件)\s*-{2,}|_{20,})\s*$/i;
const isQuoted = (line: string) => line.startsWith(">");

/** A mail's own words, and the earlier mail that it ends with. Answers between quotes keep their quotes. */
export function splitQuote(text: string): [said: string, quoted: string] {
  const lines = text.trimEnd().split("\n");
  let start = lines.findIndex((line) => RULE.test(line));
  if (start < 0) {
    start = lines.findLastIndex((line) => line.trim() && !isQuoted(line)) + 1;
    if (start < lines.length && INTRODUCES.test(lines[start - 1] ?? "")) start -= 1;
  }
  const said = lines.slice(0, start).join("\n").trimEnd();
  return said ? [said, lines.slice(start).join("\n").trim()] : [text.trimEnd(), ""];
}
