// The AgentDoc page, in a frame whose sandbox lets no script run.

/** Replaces the frame's page in place, so that it neither flickers nor scrolls. */
export function showPage(frame: HTMLIFrameElement, html: string): void {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const link of page.querySelectorAll("a")) {
    const target = link.getAttribute("href") ?? "";
    // A bare fragment would load the playground into the frame, and any other link would leave it.
    if (target.startsWith("#")) link.href = `about:srcdoc${target}`;
    else link.removeAttribute("href");
  }
  const { scrollX = 0, scrollY = 0 } = frame.contentWindow ?? {};
  frame.contentDocument?.documentElement.replaceWith(page.documentElement);
  frame.contentWindow?.scrollTo(scrollX, scrollY);
}
