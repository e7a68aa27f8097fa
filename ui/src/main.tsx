/** Starts the window: finds the features, asks the backend where to open, and follows its changes. */

import "./styles/index.css";
import { CSPProvider } from "@base-ui/react/csp-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { onEvent, queryClient, refreshAfter } from "./api";
import { toastError } from "./kit";
import { styleNonce } from "./nonce";
import { type Feature, register } from "./shell";
import { App } from "./shell/App";
import { Boundary } from "./shell/Boundary";
import { isTextField } from "./shell/commands";
import { launch } from "./shell/project";

register(
  Object.values(import.meta.glob<Feature>("./features/*/feature.tsx", { eager: true, import: "feature" })),
);

window.addEventListener("unhandledrejection", (event) => toastError(event.reason));
// The webview's own menu offers Back and Reload, and is of use only on text.
window.addEventListener("contextmenu", (event) => {
  if (!isTextField(event.target) && getSelection()?.isCollapsed) event.preventDefault();
});

// Listening comes first, so that no change falls between an answer and its event.
onEvent("changed", refreshAfter).then(launch);

createRoot(document.getElementById("root") ?? document.body).render(
  <QueryClientProvider client={queryClient}>
    <CSPProvider nonce={styleNonce}>
      <Boundary>
        <App />
      </Boundary>
    </CSPProvider>
  </QueryClientProvider>,
);
