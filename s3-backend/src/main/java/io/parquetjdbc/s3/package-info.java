/**
 * S3 prefixes and objects as directories and files. {@link io.parquetjdbc.s3.S3Location} is the entry point.
 *
 * <p>Retries, ranged reads and the range cache are those of {@link io.parquetjdbc.http}. The AWS SDK only resolves credentials and signs requests. Every read of a
 * listed object is conditional on its ETag.
 */
@Internal
@NullMarked
package io.parquetjdbc.s3;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
