import { Combobox as Base } from "@base-ui/react/combobox";
import { Check, ChevronsUpDown } from "lucide-react";
import type { Option } from "./fields";
import { visible } from "./text";

/** More matches than anyone scrolls through; typing narrows them. */
const SHOWN = 100;

interface ComboboxProps {
  /** The control's accessible name. */
  label: string;
  value: string | null;
  options: readonly Option[];
  onChange: (value: string) => void;
  /** The caller does the matching, and `options` are shown as they are. */
  onSearch: (text: string) => void;
  placeholder?: string;
  disabled?: boolean;
}

/** One value from a long list, found by typing. */
export function Combobox({
  label,
  value,
  options,
  onChange,
  onSearch,
  placeholder,
  disabled,
}: ComboboxProps) {
  const byValue = new Map(options.map((option) => [option.value, option]));
  const labelOf = (item: string) => byValue.get(item)?.label ?? item;
  return (
    <Base.Root<string>
      items={[...byValue.keys()]}
      value={value}
      itemToStringLabel={labelOf}
      onValueChange={(chosen) => chosen !== null && onChange(chosen)}
      onInputValueChange={(text, { reason }) => onSearch(reason === "input-change" ? text : "")}
      filter={null}
      limit={SHOWN}
      disabled={disabled}
      autoHighlight
    >
      <span className="select">
        <Base.Input
          className="input"
          aria-label={label}
          placeholder={placeholder}
          spellCheck={false}
          onFocus={(event) => event.target.select()}
        />
        <ChevronsUpDown />
      </span>
      <Base.Portal>
        <Base.Positioner className="floating" align="start" sideOffset={4}>
          <Base.Popup className="popup">
            <Base.Empty className="popup-empty">No match</Base.Empty>
            <Base.List aria-label={label}>
              {(item: string) => (
                <Base.Item key={item} value={item} className="popup-item">
                  <div className="grow">
                    <div className="truncate">{visible(labelOf(item))}</div>
                    <div className="truncate muted small">{visible(byValue.get(item)?.detail ?? "")}</div>
                  </div>
                  <Base.ItemIndicator render={<Check />} />
                </Base.Item>
              )}
            </Base.List>
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
