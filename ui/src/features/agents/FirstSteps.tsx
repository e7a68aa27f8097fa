import { Button, closeDialog } from "../../kit";
import { contributions } from "../../shell";
import type { Beginning } from "../../shell/features";

/** A button for each thing that a new user could do next. */
export function FirstSteps({ beginning, small }: { beginning: Beginning; small?: boolean }) {
  const steps = contributions("firstSteps").filter((step) => step.when.includes(beginning));
  return steps.map(({ title, run }) => (
    <Button
      key={title}
      small={small}
      onClick={() => {
        closeDialog();
        run();
      }}
    >
      {title}
    </Button>
  ));
}
