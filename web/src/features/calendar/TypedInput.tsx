import { type ComponentProps, useState } from "react";
import { Input } from "@/ui";

interface TypedInputProps extends Omit<ComponentProps<"input">, "value" | "onChange"> {
  value: string | number;
  accepts?: (typed: string) => boolean;
  onChange: (value: string) => void;
}

/** For a date, time or number: it keeps what is half typed, and hands on only what is whole. */
export function TypedInput({ value, accepts, onChange, ...props }: TypedInputProps) {
  const [typed, setTyped] = useState<string>();
  return (
    <Input
      {...props}
      required
      value={typed ?? value}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        if (target.validity.valid && (accepts?.(target.value) ?? true)) onChange(target.value);
      }}
    />
  );
}
