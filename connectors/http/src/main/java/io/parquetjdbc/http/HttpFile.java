package io.parquetjdbc.http;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.StoredFile;
import io.parquetjdbc.storage.UrlLocation;
import java.net.http.HttpResponse;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of the file at a URL. It is read in ranges if the server supports them and has a strong validator.
 * Otherwise each query downloads it once, and a hash of the content is its version. Thread-safe.
 */
final class HttpFile implements RemoteFile, UrlLocation {
    private final OriginClient client;
    private final Version version;

    /** The URL that last responded, which saves the redirects. */
    private volatile HttpUrl target;

    /**
     * @param url includes the user info and the query, so that other credentials never match in a cache
     * @param targetLocation the URL after redirects, without secrets; two files can have the same validators
     * @param contentHash empty if the file is read in ranges
     * @param allowsSiblings whether the file's directory is within an allowed location
     */
    private record Version(
            HttpUrl url,
            String targetLocation,
            long size,
            Validators validators,
            String contentHash,
            boolean allowsSiblings) {}

    private HttpFile(OriginClient client, HttpUrl target, Version version) {
        this.client = client;
        this.target = target;
        this.version = version;
    }

    /** Returns the current version of the file at {@code url}, or null if there is none. */
    static @Nullable HttpFile findFile(OriginClient client, HttpUrl url, boolean allowsSiblings, QueryContext context) {
        // A server without ranges responds with the whole file, which is kept.
        SpillingReceiver receiver = SpillingReceiver.forFile(FirstByteReceiver.REQUEST_HEADERS, context);
        OriginClient.Result result = client.sendGet(url, receiver, context);
        ErrorResponse error = result.error();
        if (error == null && isUsableRange(receiver.getResponseInfo())) {
            Validators validators =
                    Validators.findStrong(receiver.getResponseInfo().headers());
            if (validators != null) {
                long size = ContentRange.parse(receiver.getResponseInfo(), 0).fileSize();
                return new HttpFile(
                        client,
                        result.url(),
                        new Version(url, result.url().toString(), size, validators, "", allowsSiblings));
            }
        }
        // An empty file has no first byte, which gives 416.
        if (error == null ? receiver.getResponseInfo().statusCode() == 206 : error.getStatus() == 416) {
            receiver = SpillingReceiver.forFile(Map.of(), context);
            error = client.sendGet(url, receiver, context).error();
        }
        if (error != null) {
            if (error.getErrorCode() == ErrorCode.FILE_NOT_FOUND) {
                return null;
            }
            throw createStatusError(url, error);
        }
        SpilledBody body = receiver.decodeBody(url);
        HttpFile file = new HttpFile(
                client,
                url,
                new Version(url, "", body.getSize(), Validators.NONE, body.getContentHash(), allowsSiblings));
        context.getEngine().get(QueryDownloads.COMPONENT).addBody(file, body, context);
        return file;
    }

    /** A range of an encoded body cannot be decoded by itself. */
    private static boolean isUsableRange(HttpResponse.ResponseInfo responseInfo) {
        return responseInfo.statusCode() == 206
                && ContentRange.findInHeader(responseInfo) != null
                && ContentEncodings.getEncoding(responseInfo).isEmpty();
    }

    /** The message omits the body of the response, which may echo a signature. */
    static ParquetException createStatusError(HttpUrl url, ErrorResponse error) {
        String advice = error.getErrorCode() == ErrorCode.ACCESS_DENIED
                ? ". Check the URL's user name and password, or whether its signature has expired"
                : "";
        return new ParquetException(
                error.getErrorCode(), "The server returned HTTP " + error.getStatus() + " for " + url + advice);
    }

    @Override
    public RangeBuffer fetchRange(long position, RangeBuffer buffer, QueryContext context) {
        QueryDownloads downloads = context.getEngine().get(QueryDownloads.COMPONENT);
        if (!version.contentHash().isEmpty()
                || downloads.containsFile(this, context)
                || !tryFetchRange(position, buffer, context)) {
            downloads.getBody(this, () -> downloadBody(context), context).copyRange(position, buffer);
        }
        return buffer;
    }

    /** Returns false if the server did not send a range, as a CDN may do for a file that it has not cached. */
    private boolean tryFetchRange(long position, RangeBuffer buffer, QueryContext context) {
        GuardedReceiver receiver = new GuardedReceiver(
                new RangeReceiver(size(), version.validators(), position, buffer), HttpFile::isUsableRange);
        sendPinnedGet(receiver, context);
        return receiver.isAccepted();
    }

    private SpilledBody downloadBody(QueryContext context) {
        SpillingReceiver receiver = SpillingReceiver.forFile(Map.of(), context);
        sendPinnedGet(receiver, context);
        SpilledBody body = receiver.decodeBody(version.url());
        if (body.getSize() != size()
                || !version.validators().matches(receiver.getResponseInfo().headers())
                || !(version.contentHash().isEmpty() || version.contentHash().equals(body.getContentHash()))) {
            throw RemoteFile.createChangedError();
        }
        return body;
    }

    private void sendPinnedGet(ResponseReceiver receiver, QueryContext context) {
        HttpUrl lastTarget = target;
        OriginClient.Result result = client.sendGet(lastTarget, receiver, context);
        if (result.error() != null && !lastTarget.equals(version.url())) {
            // A redirect often leads to a signed URL, which expires.
            result = client.sendGet(version.url(), receiver, context);
        }
        ErrorResponse error = result.error();
        if (error != null) {
            throw error.getStatus() == 412
                            || error.getStatus() == 416
                            || error.getErrorCode() == ErrorCode.FILE_NOT_FOUND
                    ? RemoteFile.createChangedError()
                    : createStatusError(version.url(), error);
        }
        target = result.url();
    }

    @Override
    public boolean containsUrl(String path) {
        HttpUrl url = HttpUrl.tryParse(path);
        return url != null && url.toString().equals(location()) && version.url().acceptsQueryOf(url);
    }

    @Override
    public @Nullable StoredFile findFileAt(String path, QueryContext context) {
        HttpUrl url = HttpUrl.parse(path).inheritSecrets(version.url());
        return url.equals(version.url())
                ? this
                : findFile(client.selectClient(version.url(), url), url, version.allowsSiblings(), context);
    }

    @Override
    public @Nullable StoredFile findSibling(String name, QueryContext context) {
        HttpUrl url = version.url();
        String path = url.path().substring(0, url.path().lastIndexOf('/') + 1) + HttpUrl.encode(name);
        return version.allowsSiblings()
                ? findFile(
                        client,
                        new HttpUrl(url.origin(), url.userInfo(), path, url.query()).requireLiteralPath(),
                        /* allowsSiblings= */ true,
                        context)
                : null;
    }

    @Override
    public long size() {
        return version.size();
    }

    @Override
    public String name() {
        return version.url().getName();
    }

    @Override
    public String location() {
        return version.url().toString();
    }

    @Override
    public void delete() {
        throw UrlLocation.createReadOnlyError(location());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HttpFile that && version.equals(that.version);
    }

    @Override
    public int hashCode() {
        return version.hashCode();
    }

    @Override
    public String toString() {
        return location();
    }
}
