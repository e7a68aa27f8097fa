/** Search by meaning: installing its model, and how far the embedding has come. */

import { Sparkles } from "lucide-react";
import type { Feature } from "../../shell";
import { MeaningStatus } from "./MeaningStatus";
import { ModelSettings } from "./ModelSettings";
import { installModel } from "./model";

export const feature: Feature = {
  commands: [{ title: "Install the search model", icon: Sparkles, order: 80, run: installModel }],
  statusItems: [MeaningStatus],
  settingsSections: [ModelSettings],
};
