import { QrCode } from "lucide-react";
import type { Command } from "@/features/navigation/command";
import { t } from "./strings";

export const useCommands = (): Command[] => [
  {
    id: "phone.signIn",
    icon: QrCode,
    names: t.inBoth("signIn"),
    also: "QR code scan mobile 二维码 扫码",
    href: "/settings?tab=phone",
  },
];
