package io.parquetjdbc.shell.run;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Creates views of a result set that replace one method. */
final class ResultSetProxies {
    interface RowAdvancer {
        boolean advanceRow() throws SQLException;
    }

    private ResultSetProxies() {}

    /**
     * Returns a view of {@code rows} whose {@code getObject(index)} is {@code getString(index)}. sqlline's output formats call
     * {@code getObject}, which loses the fractional seconds of a TIME.
     */
    static ResultSet readObjectsAsText(ResultSet rows) {
        return createProxy((_, method, arguments) ->
                method.getName().equals("getObject") && arguments.length == 1 && arguments[0] instanceof Integer index
                        ? rows.getString(index)
                        : invokeMethod(rows, method, arguments));
    }

    static ResultSet overrideNext(ResultSet rows, RowAdvancer advancer) {
        return createProxy((_, method, arguments) ->
                method.getName().equals("next") ? advancer.advanceRow() : invokeMethod(rows, method, arguments));
    }

    private static ResultSet createProxy(InvocationHandler handler) {
        return (ResultSet)
                Proxy.newProxyInstance(ResultSet.class.getClassLoader(), new Class<?>[] {ResultSet.class}, handler);
    }

    private static @Nullable Object invokeMethod(ResultSet rows, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(rows, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
