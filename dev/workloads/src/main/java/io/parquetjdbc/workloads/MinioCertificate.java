package io.parquetjdbc.workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for 127.0.0.1, in the files that MinIO reads. */
public final class MinioCertificate {
    private static final String ALIAS = "minio";
    private static final String PASSWORD = "test-password";

    private MinioCertificate() {}

    /** Writes the certificate and its key to {@code directory}, and returns a context that serves it and trusts only it. */
    public static SSLContext generate(Path directory) throws IOException, GeneralSecurityException {
        Path keyStoreFile = directory.resolve("keystore.p12");
        // The JDK has no API that makes a certificate.
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                keyStoreFile.toString(),
                "-storepass",
                PASSWORD,
                "-alias",
                ALIAS));
        command.addAll(List.of(
                "-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg EC -validity 2 -dname CN=minio -ext SAN=ip:127.0.0.1"
                        .split(" ")));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = keytool.inputReader().readAllAsString();
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException("keytool failed: " + output);
        }
        KeyStore keyStore = KeyStore.getInstance(keyStoreFile.toFile(), PASSWORD.toCharArray());
        writePem(
                directory.resolve("public.crt"),
                "CERTIFICATE",
                keyStore.getCertificate(ALIAS).getEncoded());
        writePem(
                directory.resolve("private.key"),
                "PRIVATE KEY",
                keyStore.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
        TrustManagerFactory trustManagerFactory =
                TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trustManagerFactory.init(keyStore);
        KeyManagerFactory keyManagerFactory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keyManagerFactory.init(keyStore, PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keyManagerFactory.getKeyManagers(), trustManagerFactory.getTrustManagers(), null);
        return context;
    }

    private static void writePem(Path file, String label, byte[] content) throws IOException {
        Files.write(
                file,
                List.of(
                        "-----BEGIN " + label + "-----",
                        Base64.getMimeEncoder().encodeToString(content),
                        "-----END " + label + "-----"));
    }
}
