package io.parquetjdbc.catalog;

import java.time.Instant;

/** The version of a {@link TableFormat}'s table that a statement reads. {@code toString} gives it for messages. */
public sealed interface TableVersion {
    TableVersion LATEST = new Latest();

    record Latest() implements TableVersion {
        @Override
        public String toString() {
            return "the latest version";
        }
    }

    /** A Delta version or an Iceberg snapshot id. */
    record Numbered(long number) implements TableVersion {
        @Override
        public String toString() {
            return "version " + number;
        }
    }

    /** A tag or a branch. */
    record Named(String name) implements TableVersion {
        @Override
        public String toString() {
            return "version '" + name + "'";
        }
    }

    /** The version that was current at {@code instant}. */
    record AsOf(Instant instant) implements TableVersion {
        @Override
        public String toString() {
            return "the version at " + instant;
        }
    }
}
