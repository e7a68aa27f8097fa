/** An empty React app, for the benchmark. It waits for this colour, which is that of the app's selected row. */

import { createRoot } from "react-dom/client";

createRoot(document.getElementById("root") ?? document.body).render(
  <div style={{ position: "fixed", inset: 0, background: "#e3f2f0" }} />,
);
