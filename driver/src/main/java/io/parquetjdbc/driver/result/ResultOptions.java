package io.parquetjdbc.driver.result;

import io.parquetjdbc.type.DataType;
import io.parquetjdbc.type.Kind;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;

/**
 * The connection options that control how values are presented.
 *
 * @param zone the connection's time zone
 * @param simplifiedKinds the kinds that are reported as a type that every client knows: an instant as TIMESTAMP, and any other as
 *     VARCHAR. The JSON types are simplified if VARIANT is.
 */
public record ResultOptions(ZoneId zone, Set<Kind> simplifiedKinds) {
    /** Returns the kind that is reported to the client for {@code type}. */
    public Kind getReportedKind(DataType type) {
        if (!simplifiedKinds.contains(type.kind())) {
            return type.kind();
        }
        return type.kind() == Kind.TIMESTAMP_TZ ? Kind.TIMESTAMP : Kind.VARCHAR;
    }

    /** Returns the offset between a TIME and an {@code OffsetTime}. It is the standard one, since a TIME has no date. */
    public ZoneOffset getTimeOffset() {
        return zone.getRules().getStandardOffset(Instant.now());
    }
}
