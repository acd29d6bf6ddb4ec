/**
 * Files over HTTP and HTTPS, and the transport that other remote stores build on.
 *
 * <p>{@link io.parquetjdbc.http.RetryingClient} sends and retries requests on the JDK's HTTP client. A
 * {@link io.parquetjdbc.http.RemoteFile} is one version of a file, and every read of it goes through a bounded range
 * cache, into which scans prefetch. {@link io.parquetjdbc.http.HttpStorageProvider} serves URLs.
 */
@Internal
@NullMarked
package io.parquetjdbc.http;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
