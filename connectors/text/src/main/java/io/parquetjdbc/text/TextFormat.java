package io.parquetjdbc.text;

import io.parquetjdbc.catalog.FileFormat;
import io.parquetjdbc.catalog.FileOutput;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.NewFile;
import io.parquetjdbc.text.common.TextWriter;
import io.parquetjdbc.type.Field;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A format that a {@link TextWriter} writes. */
abstract class TextFormat implements FileFormat {
    abstract TextWriter createWriter(
            List<Field> columns, Map<String, Object> options, NewFile file, ZoneId zone, QueryContext context);

    /** Returns the extension, without a dot, of the files that are written to a directory at {@code path}. */
    String getOutputExtension(String path) {
        return getName();
    }

    @Override
    public FileOutput prepareOutput(WriteRequest request) {
        Map<String, Object> options =
                request.options().getValuesExcept(request.options().getRequestedNames());
        // The writers derive their delimiter and compression from the file name, so the files in a
        // directory need a matching extension.
        Object compression = options.get("compression");
        boolean isGzip = compression == null
                ? request.path().toLowerCase(Locale.ROOT).endsWith(".gz")
                : "gzip".equalsIgnoreCase(compression.toString());
        String extension = "." + getOutputExtension(request.path()) + (isGzip ? ".gz" : "");
        return new FileOutput(extension, (columns, _, file, context) -> {
            TextWriter writer = createWriter(columns, options, file, request.zone(), context);
            return new FileOutput.Writer(writer::write, writer::finish, () -> {});
        });
    }
}
