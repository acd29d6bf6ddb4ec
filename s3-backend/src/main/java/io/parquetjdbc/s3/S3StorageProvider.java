package io.parquetjdbc.s3;

import static io.parquetjdbc.storage.ConnectionOption.ofFlag;
import static io.parquetjdbc.storage.ConnectionOption.ofSecret;
import static io.parquetjdbc.storage.ConnectionOption.ofString;

import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.storage.ConnectionOption;
import io.parquetjdbc.storage.OptionValues;
import io.parquetjdbc.storage.StorageEntry;
import io.parquetjdbc.storage.StorageProvider;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Serves {@code s3://} and {@code s3a://} URLs. */
public final class S3StorageProvider implements StorageProvider {
    private static final ConnectionOption USER =
            ofString("user", "The access key for S3. Without one, the AWS credential chain is used.");
    private static final ConnectionOption PASSWORD = ofSecret("password", "The secret key for S3.");
    private static final ConnectionOption SESSION_TOKEN =
            ofSecret("sessionToken", "The session token of temporary credentials for S3.");
    private static final ConnectionOption PROFILE =
            ofString("profile", "The AWS profile to take credentials, region and endpoint from.");
    private static final ConnectionOption ANONYMOUS = ofFlag("anonymous", "Reads a public bucket without credentials.");
    private static final ConnectionOption REGION =
            ofString("region", "The bucket's region. Without one, it is discovered from the store.");
    private static final ConnectionOption ENDPOINT =
            ofString("endpoint", "The URL of a store other than AWS, such as MinIO, R2 or GCS.");
    private static final ConnectionOption PATH_STYLE = ofString(
            "pathStyle",
            "Whether the bucket's name goes in the path or the host name. By default it goes in the path at an endpoint, or if it has dots.");
    private static final ConnectionOption REQUESTER_PAYS =
            ofFlag("requesterPays", "Accepts the charges for requests to a requester-pays bucket.");
    private static final ConnectionOption SERVER_SIDE_ENCRYPTION = new ConnectionOption(
            "serverSideEncryption",
            "How S3 encrypts new objects: by the bucket's default, AES256 (SSE-S3), aws:kms (SSE-KMS) or aws:kms:dsse.",
            false,
            List.of("default", "AES256", "aws:kms", "aws:kms:dsse"));
    private static final ConnectionOption SSE_KMS_KEY_ID =
            ofString("sseKmsKeyId", "The id, alias or ARN of the KMS key for new objects. It implies aws:kms.");
    private static final ConnectionOption SSE_CUSTOMER_KEY = ofSecret(
            "sseCustomerKey", "The 256-bit key for SSE-C, in base64, with which all objects are read and written.");

    /** The property whose value is a program's supplier of credentials. */
    private static final String CREDENTIALS = "credentials";

    @Override
    public List<String> getSchemes() {
        return List.of("s3", "s3a");
    }

    @Override
    public List<ConnectionOption> getOptions() {
        return List.of(
                USER,
                PASSWORD,
                SESSION_TOKEN,
                PROFILE,
                ANONYMOUS,
                REGION,
                ENDPOINT,
                PATH_STYLE,
                REQUESTER_PAYS,
                SERVER_SIDE_ENCRYPTION,
                SSE_KMS_KEY_ID,
                SSE_CUSTOMER_KEY);
    }

    @Override
    public Function<QueryContext, StorageEntry> open(
            String location, OptionValues options, boolean writable, QueryContext context) {
        return S3Location.open(location, parseSettings(options), writable, context)::resolveEntry;
    }

    /** Returns the S3 options of a connection, or throws if one is invalid. */
    public static S3Settings parseSettings(OptionValues options) {
        return new S3Settings(
                options.getString(USER),
                options.getString(PASSWORD),
                options.getString(SESSION_TOKEN),
                options.getObject(CREDENTIALS) instanceof Supplier<?> supplier ? supplier : null,
                options.getString(PROFILE),
                options.getFlag(ANONYMOUS),
                options.getString(REGION),
                options.getString(ENDPOINT),
                options.getString(PATH_STYLE) == null ? null : Boolean.valueOf(options.getFlag(PATH_STYLE)),
                options.getFlag(REQUESTER_PAYS),
                Encryption.parse(
                        options.getString(SERVER_SIDE_ENCRYPTION),
                        options.getString(SSE_KMS_KEY_ID),
                        options.getString(SSE_CUSTOMER_KEY)),
                /* keySource= */ null);
    }

    /** Logs that Hadoop wrote also use {@code s3n}. */
    @Override
    public String normalizePath(String path) {
        return path.replaceFirst("^(?i)s3[an]?:", "s3:");
    }
}
