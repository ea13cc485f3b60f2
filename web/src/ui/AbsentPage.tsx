import type { ComponentProps, ReactNode } from "react";
import { RefusalNotice } from "./Notice";
import { Page } from "./Page";
import { Loading } from "./Spinner";

interface AbsentPageProps extends Pick<ComponentProps<typeof RefusalNotice>, "error" | "onRetry"> {
  title: string;
  /** Shown if it is known that there is no such thing. */
  missing: ReactNode;
}

/** The page of something that is on its way, could not be fetched, or does not exist. */
export function AbsentPage({ title, missing, error, onRetry }: AbsentPageProps) {
  return (
    <Page title={title}>
      {missing || (error ? <RefusalNotice error={error} onRetry={onRetry} /> : <Loading />)}
    </Page>
  );
}
