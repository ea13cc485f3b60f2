import Capacitor
import UIKit
import WebKit

/// Shows the first screen or the chosen server. A bridge keeps the address that it starts with, so a change from one to
/// the other makes a new controller.
class MainViewController: CAPBridgeViewController {
    static var origin: String? {
        get { UserDefaults.standard.string(forKey: "origin") }
        set { UserDefaults.standard.set(newValue, forKey: "origin") }
    }

    /// A path on the remembered server, or with none the first screen.
    private(set) var startPath: String? = MainViewController.origin == nil ? nil : "/"
    private(set) var hasFailed = false
    private var firstLoad: NSKeyValueObservation?

    override func instanceDescriptor() -> InstanceDescriptor {
        let descriptor = super.instanceDescriptor()
        // Not `appStartPath`, which must name a file in the app and would have its `#` escaped.
        if let origin = Self.origin, let path = startPath { descriptor.serverURL = origin + path }
        return descriptor
    }

    override func capacitorDidLoad() {
        bridge?.registerPluginInstance(ServerPlugin())
        guard startPath != nil else { return }
        webView?.allowsBackForwardNavigationGestures = true
        firstLoad = webView?.observe(\.isLoading) { [weak self] webView, _ in
            if !webView.isLoading { self?.checkFirstLoad(of: webView) }
        }
    }

    /// A blank view or a proxy's error page would leave no way to try again or to choose another server.
    private func checkFirstLoad(of webView: WKWebView) {
        firstLoad = nil
        webView.evaluateJavaScript("document.getElementById('app') !== null") { [weak self] found, _ in
            if webView.url == nil || (found as? Bool) == false { self?.startAnew(at: nil, failed: true) }
        }
    }

    func startAnew(at path: String?, failed: Bool = false) {
        let next = MainViewController()
        next.startPath = path
        next.hasFailed = failed
        view.window?.rootViewController = next
    }
}
