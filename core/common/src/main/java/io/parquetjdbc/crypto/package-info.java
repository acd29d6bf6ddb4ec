/**
 * The keys of a connection, and AES on the JDK's ciphers. Parquet's encrypted modules are built on these in {@code reader.crypto}.
 * A connection without keys loads no class of this package unless it opens an encrypted file.
 */
@NullMarked
package io.parquetjdbc.crypto;

import org.jspecify.annotations.NullMarked;
