package io.parquetjdbc.session.write;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.reader.file.ParquetFile;
import io.parquetjdbc.reader.scan.ParquetFileTable;
import io.parquetjdbc.reader.scan.TableFile;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.sql.parse.TableConstraints;
import java.util.List;
import java.util.Map;

/** Keeps a table's constraints in the footer of each of its files. */
public final class StoredConstraints {
    private StoredConstraints() {}

    /** Reads those of the last file or else the first, since other programs add files without them. */
    public static TableConstraints read(ParquetFileTable table, QueryContext context) {
        for (TableFile tableFile :
                List.of(table.files().getLast(), table.files().getFirst())) {
            ParquetFile file = tableFile.getParquetFile(context);
            String text = file.getFooter().keyValueMetadata().get(TableConstraints.FOOTER_KEY);
            try {
                if (text != null) {
                    return TableConstraints.parse(text);
                }
            } catch (ParquetException e) {
                throw new ParquetException(
                        e.code().isStop() ? e.code() : ErrorCode.CORRUPT_FILE,
                        "The footer entry " + TableConstraints.FOOTER_KEY + " of "
                                + file.getStoredFile().location() + " is invalid: " + e.getMessage(),
                        e);
            }
        }
        return TableConstraints.NONE;
    }

    public static Map<String, String> toKeyValues(TableConstraints constraints) {
        return constraints.isEmpty() ? Map.of() : Map.of(TableConstraints.FOOTER_KEY, constraints.format());
    }
}
