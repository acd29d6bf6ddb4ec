package io.parquetjdbc.runtime;

import java.util.function.LongConsumer;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/**
 * The Flight Recorder's events for each {@link TraceEventType}. No event class is loaded until the recorder is
 * initialized.
 */
final class JfrEvents {
    private JfrEvents() {}

    /**
     * Begins an event and returns a callback that commits it with a row or byte count. Returns null if the recorder is
     * not initialized.
     */
    static @Nullable LongConsumer beginEvent(TraceEventType eventType, String subject) {
        return FlightRecorder.isInitialized() ? EventFactory.beginEvent(eventType, subject) : null;
    }

    @Category("Parquet JDBC")
    @StackTrace(false)
    abstract static class BaseEvent extends Event {
        @Label("Subject")
        String subject = "";

        void setAmount(long amount) {}
    }

    /**
     * Separate from the event classes, because the recorder cannot instrument an event class that loads its own
     * subclasses.
     */
    private static final class EventFactory {
        static LongConsumer beginEvent(TraceEventType eventType, String subject) {
            BaseEvent event = switch (eventType) {
                case PLANNING -> new Planning();
                case FOOTER -> new Footer();
                case S3_REQUEST -> new S3Request();
                case HTTP_REQUEST -> new HttpRequest();
                case DECODING -> new Decoding();
                case SPILL -> new Spill();
            };
            event.subject = subject;
            event.begin();
            return amount -> {
                event.setAmount(amount);
                event.commit();
            };
        }
    }

    abstract static class Transfer extends BaseEvent {
        @Label("Bytes")
        @DataAmount
        long bytes;

        @Override
        void setAmount(long amount) {
            bytes = amount;
        }
    }

    @Name("io.parquetjdbc.Planning")
    @Label("Planning")
    static final class Planning extends BaseEvent {}

    @Name("io.parquetjdbc.Footer")
    @Label("Footer Read")
    static final class Footer extends Transfer {}

    @Name("io.parquetjdbc.S3Request")
    @Label("S3 Request")
    static final class S3Request extends Transfer {}

    @Name("io.parquetjdbc.HttpRequest")
    @Label("HTTP Request")
    static final class HttpRequest extends Transfer {}

    @Name("io.parquetjdbc.Spill")
    @Label("Spill")
    static final class Spill extends Transfer {}

    @Name("io.parquetjdbc.Decoding")
    @Label("Decoding")
    static final class Decoding extends BaseEvent {
        @Label("Rows")
        long rows;

        @Override
        void setAmount(long amount) {
            rows = amount;
        }
    }
}
