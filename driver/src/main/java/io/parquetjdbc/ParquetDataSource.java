package io.parquetjdbc;

import io.parquetjdbc.config.ConnectionUrl;
import io.parquetjdbc.config.SessionOptions;
import io.parquetjdbc.crypto.KeyLookup;
import io.parquetjdbc.driver.config.ConnectionSettings;
import io.parquetjdbc.driver.error.SqlExceptions;
import java.io.PrintWriter;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Creates connections to one location, for pools and frameworks. It is a JavaBean. Set options in the URL or with
 * {@link #setProperty}.
 */
public final class ParquetDataSource implements DataSource, Serializable {
    private static final long serialVersionUID = 1;

    private final Properties properties = new Properties();
    private String url = "";
    private int loginTimeout;
    private transient @Nullable PrintWriter logWriter;
    private transient @Nullable KeyLookup keyLookup;

    public ParquetDataSource() {}

    public ParquetDataSource(String url) {
        this.url = url;
    }

    /** Returns the URL without secret options. */
    public String getUrl() {
        return ConnectionUrl.removeSecrets(url);
    }

    public void setUrl(String url) {
        this.url = url;
    }

    /** Sets the access key for S3. */
    public void setUser(String user) {
        setProperty("user", user);
    }

    /** Sets the secret key for S3. */
    public void setPassword(String password) {
        setProperty("password", password);
    }

    public void setProperty(String option, String value) {
        properties.setProperty(option, value);
    }

    /** Sets the source of the keys of encrypted files. It is not serialized. */
    public void setKeyLookup(@Nullable KeyLookup keyLookup) {
        this.keyLookup = keyLookup;
    }

    @Override
    public Connection getConnection() throws SQLException {
        return getConnection(null, null);
    }

    @Override
    public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
        Properties connectionProperties = (Properties) properties.clone();
        if (user != null) {
            connectionProperties.setProperty("user", user);
        }
        if (password != null) {
            connectionProperties.setProperty("password", password);
        }
        if (keyLookup != null) {
            connectionProperties.put(SessionOptions.KEY_LOOKUP, keyLookup);
        }
        Connection connection = new ParquetDriver().connect(url, connectionProperties);
        if (connection == null) {
            throw new SQLNonTransientConnectionException(
                    "The URL must start with " + ConnectionSettings.URL_PREFIX, "08001");
        }
        return connection;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    /** Stores {@code writer} without using it: the driver logs through {@link System.Logger}. */
    @Override
    public void setLogWriter(@Nullable PrintWriter writer) {
        logWriter = writer;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    /** Stores {@code seconds} without using it: connecting has its own timeouts. */
    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return new ParquetDriver().getParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return SqlExceptions.unwrap(this, type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
