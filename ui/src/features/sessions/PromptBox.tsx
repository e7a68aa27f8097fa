import { Textarea } from "../../kit";

interface PromptBoxProps {
  label: string;
  placeholder: string;
  rows: number;
  value: string;
  onChange: (text: string) => void;
  onSubmit: () => void;
}

/** Text for an agent. Enter sends it, and Shift+Enter starts a new line. */
export function PromptBox({ label, onChange, onSubmit, ...rest }: PromptBoxProps) {
  return (
    <Textarea
      aria-label={label}
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
        event.preventDefault();
        if (rest.value.trim()) onSubmit();
      }}
      {...rest}
    />
  );
}
