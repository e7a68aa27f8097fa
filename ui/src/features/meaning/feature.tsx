/** Search by meaning: installing its model, and how far the embedding has come. */

import type { Feature } from "../../shell";
import { MeaningStatus } from "./MeaningStatus";
import { ModelSettings } from "./ModelSettings";

export const feature: Feature = {
  statusItems: [MeaningStatus],
  settingsSections: [ModelSettings],
};
