// Follows the run, and moves on when it ends.
(async () => {
  while (byId("running")) {
    await new Promise((resolve) => setTimeout(resolve, 700));
    const response = await fetch(location.href, { redirect: "manual" }).catch(() => null);
    if (!response) return complain(new Error("Evenhand has stopped. Start it again, and this audit will carry on from here."));
    const page = parsed(await response.text());
    if (!page.getElementById("running")) return location.reload();
    refresh(page);
  }
})();
