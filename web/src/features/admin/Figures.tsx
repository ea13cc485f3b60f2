/** A few numbers side by side, each under its name. */
export function Figures({ figures }: { figures: [label: string, value: string][] }) {
  return (
    <dl className="grid grid-cols-2 gap-2 sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none">
      {figures.map(([label, value]) => (
        <div key={label} className="flex flex-col justify-between rounded-lg border px-3 py-2">
          <dt className="text-faint text-sm">{label}</dt>
          <dd className="font-semibold text-xl tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
