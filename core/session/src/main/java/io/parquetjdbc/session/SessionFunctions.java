package io.parquetjdbc.session;

import io.parquetjdbc.sql.resolve.SessionFunctionResolver;
import java.util.Map;

/** Lists the functions that read the state of a connection. They are not in the engine's registry. */
public final class SessionFunctions {
    private SessionFunctions() {}

    /** Returns the parameter list of each function, by name. */
    public static Map<String, String> getSignatures() {
        return SessionFunctionResolver.SIGNATURES;
    }
}
