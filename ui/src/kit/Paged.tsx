import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import { grouped } from "./text";

const PAGE = 100;

/** The first of many items, and a button for more. */
export function Paged<Item>({ items, children }: { items: Item[]; children: (item: Item) => ReactNode }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + PAGE)}>
          Show more ({grouped(items.length - shown)} left)
        </Button>
      )}
    </>
  );
}
