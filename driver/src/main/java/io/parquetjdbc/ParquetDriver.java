package io.parquetjdbc;

import io.parquetjdbc.driver.config.ConnectionSettings;
import io.parquetjdbc.driver.connection.AvaticaConnectionFactory;
import io.parquetjdbc.runtime.ProductInfo;
import io.parquetjdbc.session.ClassPreloader;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:parquet:} URLs. It registers itself, and loads nothing else until the first connection is
 * requested.
 */
public final class ParquetDriver implements Driver {
    static {
        try {
            DriverManager.registerDriver(new ParquetDriver());
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public boolean acceptsURL(@Nullable String url) throws SQLException {
        if (url == null) {
            throw new SQLException("The URL is null", "08001");
        }
        return url.regionMatches(true, 0, ConnectionSettings.URL_PREFIX, 0, ConnectionSettings.URL_PREFIX.length());
    }

    @Override
    public @Nullable Connection connect(String url, @Nullable Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        ClassPreloader.start();
        return AvaticaConnectionFactory.openConnection(url, Objects.requireNonNullElseGet(properties, Properties::new));
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(@Nullable String url, @Nullable Properties properties) {
        return ConnectionSettings.describeOptions(Objects.requireNonNullElseGet(properties, Properties::new));
    }

    @Override
    public int getMajorVersion() {
        return ProductInfo.MAJOR_VERSION;
    }

    @Override
    public int getMinorVersion() {
        return ProductInfo.MINOR_VERSION;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("The driver does not use java.util.logging", "0A000");
    }
}
