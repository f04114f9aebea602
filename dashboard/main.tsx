import { createRoot } from "react-dom/client";
import { App } from "./app.tsx";
import { startSession } from "./gateway/session.ts";

startSession();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
