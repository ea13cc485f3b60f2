package app.crewroom.mobile;

import android.content.ActivityNotFoundException;
import android.content.Context;
import android.content.Intent;
import android.net.Uri;
import android.widget.Toast;
import com.getcapacitor.JSObject;
import com.getcapacitor.Plugin;
import com.getcapacitor.PluginCall;
import com.getcapacitor.PluginMethod;
import com.getcapacitor.annotation.CapacitorPlugin;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Lets the first screen choose a server, and keeps the web view on it. */
@CapacitorPlugin(name = "Server")
public class ServerPlugin extends Plugin {

    private static final String ORIGIN = "https://([a-z0-9.-]+|\\[[0-9a-f:]+\\])(:[0-9]+)?";
    private static final List<String> OPENED_OUTSIDE = Arrays.asList("https", "http", "mailto", "tel");

    private MainActivity main() {
        return (MainActivity) getActivity();
    }

    @PluginMethod
    public void state(PluginCall call) {
        // google-services.json makes this resource. Without it, registering for push would crash the app.
        int firebase = getContext().getResources().getIdentifier("google_app_id", "string", getContext().getPackageName());
        JSObject state = new JSObject();
        state.put("origin", main().origin());
        state.put("failed", main().hasFailed());
        state.put("canPush", firebase != 0);
        call.resolve(state);
    }

    @PluginMethod
    public void open(PluginCall call) {
        String origin = call.getString("origin", "");
        String path = call.getString("path", "");
        if (!main().onFirstScreen() || !origin.matches(ORIGIN) || !path.startsWith("/")) {
            call.reject("Only the first screen can choose a server, and only one with HTTPS.");
            return;
        }
        call.resolve();
        main().open(origin, path);
    }

    @PluginMethod
    public void choose(PluginCall call) {
        call.resolve();
        main().showFirstScreen(false);
    }

    /** Capacitor's own test leaves out the port, and lets `data:` pages in. */
    @Override
    public Boolean shouldOverrideLoad(Uri url) {
        Uri own = Uri.parse(getBridge().getLocalUrl());
        boolean same = Objects.equals(url.getScheme(), own.getScheme()) && Objects.equals(url.getAuthority(), own.getAuthority());
        if (same || "blob".equals(url.getScheme()) || "about".equals(url.getScheme())) return null;
        openOutside(getContext(), url);
        return true;
    }

    static void openOutside(Context context, Uri url) {
        if (url.getScheme() == null || !OPENED_OUTSIDE.contains(url.getScheme())) return;
        try {
            context.startActivity(new Intent(Intent.ACTION_VIEW, url).addCategory(Intent.CATEGORY_BROWSABLE));
        } catch (ActivityNotFoundException none) {
            Toast.makeText(context, R.string.no_app_for_link, Toast.LENGTH_LONG).show();
        }
    }
}
