import Capacitor
import UIKit
import WebKit

/// Lets the first screen choose a server, and keeps the web view on it.
@objc(ServerPlugin)
public class ServerPlugin: CAPPlugin, CAPBridgedPlugin {
    public let identifier = "ServerPlugin"
    public let jsName = "Server"
    public let pluginMethods: [CAPPluginMethod] = [
        CAPPluginMethod(name: "state", returnType: CAPPluginReturnPromise),
        CAPPluginMethod(name: "open", returnType: CAPPluginReturnPromise),
        CAPPluginMethod(name: "choose", returnType: CAPPluginReturnPromise)
    ]

    private var main: MainViewController? { bridge?.viewController as? MainViewController }

    @objc func state(_ call: CAPPluginCall) {
        DispatchQueue.main.async {
            var state: [String: Any] = ["failed": self.main?.hasFailed ?? false, "canPush": true]
            state["origin"] = MainViewController.origin
            call.resolve(state)
        }
    }

    @objc func open(_ call: CAPPluginCall) {
        let origin = call.getString("origin", "")
        let path = call.getString("path", "")
        DispatchQueue.main.async {
            guard let main = self.main, main.startPath == nil, path.hasPrefix("/"),
                  URL(string: origin + path)?.scheme == "https" else {
                call.reject("Only the first screen can choose a server, and only one with HTTPS.")
                return
            }
            call.resolve()
            MainViewController.origin = origin
            main.startAnew(at: path)
        }
    }

    @objc func choose(_ call: CAPPluginCall) {
        call.resolve()
        DispatchQueue.main.async { self.main?.startAnew(at: nil) }
    }

    /// Whatever page loads gets the bridge, and Capacitor's own test compares only how two addresses begin.
    override public func shouldOverrideLoad(_ navigationAction: WKNavigationAction) -> NSNumber? {
        guard let url = navigationAction.request.url, let own = bridge?.config.serverURL else { return true }
        // A mail's text is shown in a frame of this kind.
        if navigationAction.targetFrame?.isMainFrame == false { return NSNumber(value: url.scheme != "about") }
        let same = url.scheme == own.scheme && url.host == own.host && url.port == own.port
        if same && !url.path.hasPrefix("/api/") { return false }
        if url.scheme == "blob" {
            bridge?.triggerWindowJSEvent(eventName: "notsaved")
        } else if ["https", "http", "mailto", "tel"].contains(url.scheme ?? "") {
            UIApplication.shared.open(url)
        }
        return true
    }
}
