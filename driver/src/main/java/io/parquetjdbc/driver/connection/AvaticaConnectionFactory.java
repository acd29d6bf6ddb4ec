package io.parquetjdbc.driver.connection;

import io.parquetjdbc.driver.config.ConnectionSettings;
import io.parquetjdbc.driver.error.SqlExceptions;
import io.parquetjdbc.runtime.ProductInfo;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Properties;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.AvaticaPreparedStatement;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaSpecificDatabaseMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.UnregisteredDriver;

/**
 * Creates connections through the driver object that Avatica's classes require. That driver is never registered and
 * passes no option to Avatica.
 */
public final class AvaticaConnectionFactory {
    private static final InternalDriver DRIVER = new InternalDriver();

    private AvaticaConnectionFactory() {}

    public static Connection openConnection(String url, Properties properties) throws SQLException {
        try {
            return SqlExceptions.translateExceptions(() -> DRIVER.connect(new ConnectionSettings(url, properties)));
        } catch (SQLException e) {
            throw SqlExceptions.createConnectError(e);
        }
    }

    /** Not public, since tools that scan the jar would offer it as a second driver. */
    private static final class InternalDriver extends UnregisteredDriver {
        Connection connect(ConnectionSettings settings) {
            return new ParquetConnection(this, factory, settings);
        }

        @Override
        protected DriverVersion createDriverVersion() {
            return new DriverVersion(
                    ProductInfo.NAME,
                    ProductInfo.VERSION,
                    "Parquet",
                    ProductInfo.VERSION,
                    false,
                    ProductInfo.MAJOR_VERSION,
                    ProductInfo.MINOR_VERSION,
                    ProductInfo.MAJOR_VERSION,
                    ProductInfo.MINOR_VERSION);
        }

        @Override
        protected String getConnectStringPrefix() {
            return ConnectionSettings.URL_PREFIX;
        }

        @Override
        protected AvaticaFactory createFactory() {
            return new MetadataFactory();
        }

        @Override
        public Meta createMeta(AvaticaConnection connection) {
            return new EmptyMeta(connection);
        }
    }

    /** Creates database metadata. Statements and results are created by this driver's own classes. */
    private static final class MetadataFactory implements AvaticaFactory {
        @Override
        public int getJdbcMajorVersion() {
            return 4;
        }

        @Override
        public int getJdbcMinorVersion() {
            return 3;
        }

        @Override
        public AvaticaSpecificDatabaseMetaData newDatabaseMetaData(AvaticaConnection connection) {
            return new ParquetDatabaseMetaData((ParquetConnection) connection);
        }

        @Override
        public AvaticaConnection newConnection(
                UnregisteredDriver driver, AvaticaFactory factory, String url, Properties properties)
                throws SQLException {
            return (AvaticaConnection) openConnection(url, properties);
        }

        @Override
        public AvaticaStatement newStatement(
                AvaticaConnection connection, Meta.StatementHandle handle, int type, int concurrency, int holdability) {
            throw new UnsupportedOperationException("newStatement");
        }

        @Override
        public AvaticaPreparedStatement newPreparedStatement(
                AvaticaConnection connection,
                Meta.StatementHandle handle,
                Meta.Signature signature,
                int type,
                int concurrency,
                int holdability) {
            throw new UnsupportedOperationException("newPreparedStatement");
        }

        @Override
        public AvaticaResultSet newResultSet(
                AvaticaStatement statement,
                QueryState state,
                Meta.Signature signature,
                TimeZone zone,
                Meta.Frame frame) {
            throw new UnsupportedOperationException("newResultSet");
        }

        @Override
        public ResultSetMetaData newResultSetMetaData(AvaticaStatement statement, Meta.Signature signature) {
            throw new UnsupportedOperationException("newResultSetMetaData");
        }
    }
}
