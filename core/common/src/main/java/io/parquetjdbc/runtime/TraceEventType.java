package io.parquetjdbc.runtime;

import io.parquetjdbc.error.UrlSecrets;
import java.lang.System.Logger.Level;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The traced operations. Each span produces a Flight Recorder event and a {@link System.Logger} record. */
public enum TraceEventType {
    PLANNING(Level.DEBUG),
    FOOTER(Level.TRACE),
    S3_REQUEST(Level.TRACE),
    HTTP_REQUEST(Level.TRACE),
    DECODING(Level.TRACE),
    SPILL(Level.DEBUG);

    private static final System.Logger LOGGER = System.getLogger("io.parquetjdbc");

    /** A custom runtime image may omit the {@code jdk.jfr} module. */
    private static final boolean HAS_RECORDER =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private static final ScopedValue<Boolean> IS_UNTRACED = ScopedValue.newInstance();

    private final Level level;

    TraceEventType(Level level) {
        this.level = level;
    }

    /** Starts a span. {@code subject} identifies the statement or file. It must contain no secrets, except in the URLs of a statement. */
    public Span startSpan(String subject) {
        return new Span(this, this == PLANNING && subject.contains("://") ? UrlSecrets.redactText(subject) : subject);
    }

    /** Runs {@code action}, whose spans on this thread produce no event and no record. */
    public static void runUntraced(Runnable action) {
        ScopedValue.where(IS_UNTRACED, true).run(action);
    }

    /** Logs a failure that cannot be propagated to a caller. */
    public static void logWarning(String message, Throwable failure) {
        LOGGER.log(Level.WARNING, message, failure);
    }

    /** One timed operation, which {@link #close} ends. */
    public static final class Span implements AutoCloseable {
        private final TraceEventType eventType;
        private final String subject;
        private final long startNanos = System.nanoTime();
        private final @Nullable LongConsumer event;
        private long amount;

        private Span(TraceEventType eventType, String subject) {
            this.eventType = eventType;
            this.subject = subject;
            this.event = HAS_RECORDER ? JfrEvents.beginEvent(eventType, subject) : null;
        }

        /** Adds {@code delta} to the number of decoded rows or transferred bytes. */
        public void add(long delta) {
            amount += delta;
        }

        @Override
        public void close() {
            if (event != null && !IS_UNTRACED.isBound()) {
                event.accept(amount);
            }
            if (LOGGER.isLoggable(eventType.level) && !IS_UNTRACED.isBound()) {
                String unit = eventType == DECODING ? " rows" : " bytes";
                String amountSuffix = eventType == PLANNING ? "" : ", " + amount + unit;
                LOGGER.log(
                        eventType.level,
                        eventType + " took " + (System.nanoTime() - startNanos) / 1000 + " µs" + amountSuffix + ": "
                                + subject);
            }
        }
    }
}
