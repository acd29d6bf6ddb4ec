package io.parquetjdbc.http;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Selects the JVM's proxy for a URI, or else that of {@code https_proxy}, {@code http_proxy} and {@code no_proxy}. */
final class ProxyEnvironment extends ProxySelector {
    private static final Pattern PROXY_URL =
            Pattern.compile("(?i)(?:https?://)?(?:.*@)?([\\w.-]+|\\[[\\da-f:]+])(?::(\\d{1,5}))?/?");
    private static final int DEFAULT_PORT = 80;

    private final Map<String, String> environment;

    ProxyEnvironment(Map<String, String> environment) {
        this.environment = environment;
    }

    @Override
    public List<Proxy> select(URI uri) {
        ProxySelector jvmSelector = ProxySelector.getDefault();
        List<Proxy> jvmProxies = jvmSelector == null ? List.of(Proxy.NO_PROXY) : jvmSelector.select(uri);
        Matcher url = PROXY_URL.matcher(getVariable(uri.getScheme() + "_proxy"));
        if (!jvmProxies.contains(Proxy.NO_PROXY) || !url.matches() || isExcluded(uri.getHost())) {
            return jvmProxies;
        }
        int port = url.group(2) == null ? DEFAULT_PORT : Integer.parseInt(url.group(2));
        return List.of(new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(url.group(1), port)));
    }

    private String getVariable(String name) {
        String value = environment.getOrDefault(name.toLowerCase(Locale.ROOT), "");
        return (value.isBlank() ? environment.getOrDefault(name.toUpperCase(Locale.ROOT), "") : value).strip();
    }

    /** An entry of {@code no_proxy} covers its subdomains, and may have {@code *} wildcards. */
    private boolean isExcluded(String host) {
        return host.matches("localhost|127\\.[\\d.]+|\\[::1]")
                || Pattern.compile("[,|\\s]+")
                        .splitAsStream(getVariable("no_proxy"))
                        .map(entry ->
                                Pattern.quote(entry.replaceFirst("^\\.", "")).replace("*", "\\E.*\\Q"))
                        .anyMatch(regex -> host.matches("(?i)(.*\\.)?" + regex));
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
}
