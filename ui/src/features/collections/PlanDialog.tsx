/** What installing and upgrading share: a dry run that follows its options, and applying just what it showed. */

import { type UseQueryResult, useMutation } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import type { InstallItem } from "../../bindings";
import {
  Await,
  Checkbox,
  ControlNames,
  closeDialog,
  EmptyState,
  FormDialog,
  mentions,
  messageText,
  type OptionNames,
  plural,
  toast,
} from "../../kit";
import { currentProject, undoable } from "../../shell";
import { PlanItem } from "./PlanItem";
import "./collections.css";

export interface Consent {
  replace: boolean;
  keepMine: boolean;
  allowWider: boolean;
  acceptRisks: boolean;
}

export const NO_CONSENT: Consent = { replace: false, keepMine: false, allowWider: false, acceptRisks: false };

const CONTROLS = {
  "allow-wider": "Allow wider",
  "accept-risks": "Accept risks",
  "keep-mine": "Keep my lines",
  replace: "Replace my version",
} satisfies OptionNames;

interface PlanDialogProps {
  title: string;
  /** Such as "Install", and then "Installed". */
  verbs: [string, string];
  /** Absent until there is enough to plan with. */
  plan?: UseQueryResult<InstallItem[]>;
  empty: string;
  isShown?: (item: InstallItem) => boolean;
  consent: Consent;
  onConsent: (consent: Consent) => void;
  /** Makes the changes with these fingerprints. */
  apply: (reviewed: string[]) => Promise<InstallItem[]>;
  onSettle?: (item: InstallItem) => unknown;
  children?: ReactNode;
}

export function PlanDialog({
  title,
  verbs: [verb, done],
  plan,
  empty,
  isShown,
  consent,
  onConsent,
  apply,
  onSettle,
  children,
}: PlanDialogProps) {
  const items = (plan?.data ?? []).filter((item) => isShown?.(item) ?? true);
  const due = items.filter((item) => item.fingerprint);
  const held = items.filter(({ status }) => status === "blocked" || status === "conflict");
  const applying = useMutation({
    mutationFn: async () => {
      const results = await apply(due.flatMap(({ fingerprint }) => fingerprint ?? []));
      const outcomes = results.filter((item) =>
        due.some((each) => each.destinationPath === item.destinationPath),
      );
      const failed = outcomes.filter((item) => item.diagnostics.length > 0);
      if (failed.length < outcomes.length)
        toast(`${done} ${plural(outcomes.length - failed.length, "file")}`, {
          undo: await undoable(currentProject()),
        });
      const [first] = failed;
      if (first?.diagnostics[0])
        throw new Error(`${first.name}: ${messageText(first.diagnostics[0], CONTROLS)}`);
    },
    onSuccess: closeDialog,
  });
  const hasConflict = items.some((item) => item.status === "conflict");
  const advisesReplacing = items.some((item) => item.diagnostics.some((why) => mentions(why, "replace")));
  // An option is offered once something needs it, and stays for as long as it is on.
  const options = [
    ["allowWider", CONTROLS["allow-wider"], items.some((item) => item.gains.length > 0)],
    ["acceptRisks", CONTROLS["accept-risks"], items.some((item) => item.risks.length > 0)],
    ["keepMine", CONTROLS["keep-mine"], hasConflict && onSettle !== undefined],
    ["replace", CONTROLS.replace, hasConflict || advisesReplacing],
  ] as const;
  const nothing = <EmptyState icon={Inbox} title={empty} />;
  return (
    <ControlNames value={CONTROLS}>
      <FormDialog
        size="large"
        title={title}
        action={due.length > 0 ? `${verb} ${plural(due.length, "file")}` : verb}
        disabled={due.length === 0 || plan?.isPlaceholderData}
        busy={applying.isPending}
        error={applying.error}
        onSubmit={() => applying.mutate()}
        aside={
          <div className="row wrap install-options">
            {options
              .filter(([key, , isNeeded]) => isNeeded || consent[key])
              .map(([key, label]) => (
                <Checkbox
                  key={key}
                  checked={consent[key]}
                  onChange={(isOn) => onConsent({ ...consent, [key]: isOn })}
                >
                  {label}
                </Checkbox>
              ))}
            <span className="muted" role="status">
              {held.length > 0 && `${plural(held.length, "file")} will be left out.`}
            </span>
          </div>
        }
      >
        {children}
        {plan ? (
          <Await query={plan}>
            {() =>
              items.length > 0 ? (
                // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls by keyboard only what can take focus.
                <section className="install-plan stack" aria-label="Plan" tabIndex={0}>
                  {[...held, ...items.filter((item) => !held.includes(item))].map((item) => (
                    <PlanItem
                      key={`${item.destinationPath} ${item.fingerprint}`}
                      item={item}
                      onSettle={onSettle}
                    />
                  ))}
                </section>
              ) : (
                nothing
              )
            }
          </Await>
        ) : (
          nothing
        )}
      </FormDialog>
    </ControlNames>
  );
}
