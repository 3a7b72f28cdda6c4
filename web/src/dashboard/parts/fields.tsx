import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { useCatalog } from "../catalog";
import { earliest, latest } from "../dates";

interface Field<Value> {
  label: string;
  /** For a field that reads as part of a sentence: only screen readers get the label. */
  bare?: boolean;
  value: Value;
  onChange: (value: Value) => void;
}

function Labelled({ label, bare, children }: { label: string; bare?: boolean; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the child is the control
    <label className="field">
      <span className={bare ? "unseen" : undefined}>{label}</span>
      {children}
    </label>
  );
}

export type Option<Value> = readonly [value: Value, label: string];

export const optionsOf = <Value extends string>(labels: Record<Value, string>) =>
  Object.entries(labels) as unknown as Option<Value>[];

export const namesAsOptions = (names: string[]) => names.map((name): Option<string> => [name, name]);

export function Select<Value>({
  label,
  bare,
  value,
  onChange,
  options,
}: Field<Value> & { options: Option<NoInfer<Value>>[] }) {
  // A link may name something that this server lacks; the field must not show something else.
  const all = options.some(([option]) => option === value) ? options : [...options, [value, String(value)] as const];
  return (
    <Labelled label={label} bare={bare}>
      <select
        value={all.findIndex(([option]) => option === value)}
        onChange={(event) => onChange((all[event.target.selectedIndex] as Option<Value>)[0])}
      >
        {all.map(([, text], index) => (
          <option key={index} value={index}>
            {text}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

/** Reports a value once it is whole and valid, rather than at each keystroke. */
export function Input({
  label,
  bare,
  value,
  onChange,
  ...rest
}: Field<string> & Omit<ComponentProps<"input">, "onChange">) {
  const ref = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const input = ref.current as HTMLInputElement;
    input.onchange = () => input.validity.valid && onChange(input.value);
  }, [onChange]);
  useEffect(() => {
    const input = ref.current as HTMLInputElement;
    if (input.value !== value) input.value = value;
  }, [value]);
  return (
    <Labelled label={label} bare={bare}>
      <input ref={ref} required {...rest} />
    </Labelled>
  );
}

export const DateInput = (field: Field<string>) => <Input type="date" min={earliest} max={latest} {...field} />;

/** Offered only where there is more than sign-ins to choose from. */
export function EventSelect(field: Field<string | undefined>) {
  const { events } = useCatalog();
  if (events.length === 0 && !field.value) return null;
  return <Select {...field} options={[[undefined, "sign-in"], ...namesAsOptions(events)]} />;
}
