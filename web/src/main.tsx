import "./styles/index.css";
import "./lib/viewport";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { lazy, Suspense, useEffect } from "react";
import { createRoot } from "react-dom/client";
import { queryClient } from "@/api";
import { router } from "@/app/router";
import { useLanguage } from "@/i18n";
import { inPhoneApp } from "@/lib/phone";
import { isPoppedOut } from "@/lib/windows";
import { Toaster, TooltipProvider } from "@/ui";

const InPhoneApp = lazy(() => import("@/features/phone/InApp"));

function App() {
  const language = useLanguage();
  useEffect(() => {
    document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  }, [language]);
  // Another language draws everything anew, which lets `t` be a plain function.
  return (
    <QueryClientProvider client={queryClient} key={language}>
      <TooltipProvider delayDuration={450}>
        <RouterProvider router={router} />
        <Toaster />
        <Suspense>{inPhoneApp && <InPhoneApp />}</Suspense>
      </TooltipProvider>
    </QueryClientProvider>
  );
}

const root = createRoot(document.getElementById("app") as HTMLElement);
root.render(<App />);
// Or the main window's stores would go on telling a window that has gone.
if (isPoppedOut) addEventListener("pagehide", () => root.unmount());
