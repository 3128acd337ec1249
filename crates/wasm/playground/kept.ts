// Keeps the text and the edition over a reload. They stay in this tab, and go when it is closed.

export interface Kept {
  text: string;
  edition: string;
}

const KEY = "agent-descriptor-playground";

export function kept(): Partial<Kept> {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  } catch {
    // The browser forbids storage.
    return {};
  }
}

function store(work: Kept): boolean {
  try {
    // If the new text does not fit, the old must not come back in its place.
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify(work));
    return true;
  } catch {
    return false;
  }
}

/** Where it cannot be kept, the browser asks before it leaves the page. */
export function keep(work: () => Kept): void {
  document.addEventListener("visibilitychange", () => store(work()));
  addEventListener("pagehide", () => store(work()));
  addEventListener("beforeunload", (event) => {
    if (!store(work())) event.preventDefault();
  });
}
