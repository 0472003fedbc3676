// Weak Wi-Fi can lose one of the page's files, which would leave it blank for good.
addEventListener(
  "error",
  ({ target }) => {
    const lost = target instanceof HTMLScriptElement || target instanceof HTMLLinkElement;
    if (lost) setTimeout(() => location.reload(), 1000);
  },
  true,
);
