// Runs before the first paint, so that a chosen theme never flashes the other one.
document.documentElement.dataset.theme = localStorage.getItem("crewroom.theme") ?? "system";
// The desktop app's see-through window stops clearing its frames once it has drawn an opaque one.
if (location.hash === "#floating") document.documentElement.dataset.floating = "";
