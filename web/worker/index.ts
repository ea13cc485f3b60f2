// The service worker: it opens the app without a server, and shows notifications.
import "./shell";
import "./notifications";
import "./badge";
