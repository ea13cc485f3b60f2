import { useId } from "react";

interface SwitchProps {
  label: string;
  hint?: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, hint, checked, disabled, onChange }: SwitchProps) {
  const id = useId();
  return (
    <div className="flex items-center justify-between gap-4 touch:min-h-11">
      <div>
        <label htmlFor={id} className="font-medium text-sm">
          {label}
        </label>
        <p id={`${id}-hint`} className="text-faint text-xs">
          {hint}
        </p>
      </div>
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={checked}
        aria-describedby={`${id}-hint`}
        disabled={disabled}
        onClick={() => onChange(!checked)}
        className="reach group h-5 w-9 shrink-0 rounded-full bg-faint/60 p-0.5 transition-colors disabled:opacity-45 aria-checked:bg-accent"
      >
        <span className="block size-4 rounded-full bg-white shadow-card transition-transform group-aria-checked:translate-x-4" />
      </button>
    </div>
  );
}
