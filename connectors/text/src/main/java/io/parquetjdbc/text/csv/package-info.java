/**
 * Reads delimited files as tables ({@link io.parquetjdbc.text.csv.CsvTable}), and writes them ({@link io.parquetjdbc.text.csv.CsvWriter}).
 *
 * <p>FastCSV splits text into fields. The first lines of each file determine its layout: the delimiter, and where the header and the rows begin. A sample of rows then determines each column's type and its number and date formats. A scan checks every value against those, and fails if a conversion would lose information.
 *
 * <p>Fast paths parse and format common values directly on characters. All other values use the engine's casts and {@link io.parquetjdbc.type.ValueFormatter}, which define the results that the fast paths must match.
 */
@Internal
@NullMarked
package io.parquetjdbc.text.csv;

import io.parquetjdbc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
