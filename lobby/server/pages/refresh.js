// Fetches the page again, and replaces only the parts that changed, so that a selection survives.
const EVERY_MS = 3000;

async function refresh() {
  try {
    const answer = document.hidden ? null : await fetch(location.href, { cache: "no-store" });
    if (answer?.ok) {
      const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
      for (const part of document.querySelectorAll("[data-live]")) {
        const latest = fresh.getElementById(part.id);
        if (latest && latest.innerHTML !== part.innerHTML)
          part.replaceChildren(...latest.childNodes);
      }
    }
  } catch {
    // The lobby is restarting. What is on show stays until it is back.
  }
  setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
