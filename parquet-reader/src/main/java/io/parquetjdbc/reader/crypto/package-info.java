/**
 * Parquet modular encryption, for the reader and the writer: modules with their AADs, and the key metadata that leads to a key.
 * A plain file loads no class of this package.
 */
@Internal
@NullMarked
package io.parquetjdbc.reader.crypto;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
