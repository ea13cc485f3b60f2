package app.crewroom.mobile;

import android.content.SharedPreferences;
import android.net.Uri;
import android.os.Bundle;
import android.webkit.CookieManager;
import android.webkit.WebResourceError;
import android.webkit.WebResourceRequest;
import android.webkit.WebResourceResponse;
import android.webkit.WebView;
import com.getcapacitor.BridgeActivity;
import com.getcapacitor.BridgeWebViewClient;
import com.getcapacitor.CapConfig;

/**
 * Shows the first screen or the chosen server. Capacitor gives its bridge to the origin that it starts with, so a change
 * from one to the other makes the activity anew.
 */
public class MainActivity extends BridgeActivity {

    /** A path on the remembered server, or with none the first screen. */
    record Start(String path, boolean failed) {}

    /** In memory only, since a path may hold a sign-in code. */
    private static Start next;

    private Start start;

    @Override
    protected void onCreate(Bundle savedInstanceState) {
        start = next != null ? next : new Start(origin() == null ? null : "/", false);
        next = null;
        registerPlugin(ServerPlugin.class);
        if (!onFirstScreen()) config = configForServer();
        super.onCreate(savedInstanceState);
        if (bridge == null || onFirstScreen()) return;
        bridge.setWebViewClient(new FallingBack());
        bridge.getWebView().setDownloadListener((url, agent, disposition, type, length) -> {
            if (url.startsWith("https:")) ServerPlugin.openOutside(this, Uri.parse(url));
            else bridge.triggerWindowJSEvent("notsaved");
        });
    }

    @Override
    public void onPause() {
        super.onPause();
        // Or a sign-in made just before the app is closed would be lost.
        CookieManager.getInstance().flush();
    }

    @SuppressWarnings("deprecation") // Nothing else gives the settings of all plugins.
    private CapConfig configForServer() {
        CapConfig built = CapConfig.loadDefault(this);
        return new CapConfig.Builder(this)
            .setServerUrl(origin())
            .setStartPath(start.path())
            .setPluginsConfiguration(built.getObject("plugins"))
            .setAppendedUserAgentString(built.getAppendedUserAgentString())
            .setLoggingEnabled(built.isLoggingEnabled())
            .setInitialFocus(true)
            .create();
    }

    private SharedPreferences stored() {
        return getSharedPreferences("server", MODE_PRIVATE);
    }

    String origin() {
        return stored().getString("origin", null);
    }

    boolean onFirstScreen() {
        return start.path() == null;
    }

    boolean hasFailed() {
        return start.failed();
    }

    void open(String origin, String path) {
        // A tapped notification is told of again at each start, and this one came from another server.
        if (!origin.equals(origin())) getIntent().replaceExtras((Bundle) null);
        stored().edit().putString("origin", origin).apply();
        startAnew(new Start(path, false));
    }

    void showFirstScreen(boolean failed) {
        startAnew(new Start(null, failed));
    }

    private void startAnew(Start wanted) {
        runOnUiThread(() -> {
            next = wanted;
            recreate();
        });
    }

    /** An error page would leave no way to try again or to choose another server. */
    private class FallingBack extends BridgeWebViewClient {

        FallingBack() {
            super(getBridge());
        }

        @Override
        public void onReceivedError(WebView view, WebResourceRequest request, WebResourceError error) {
            if (request.isForMainFrame()) showFirstScreen(true);
        }

        @Override
        public void onReceivedHttpError(WebView view, WebResourceRequest request, WebResourceResponse response) {
            if (request.isForMainFrame()) showFirstScreen(true);
        }
    }
}
