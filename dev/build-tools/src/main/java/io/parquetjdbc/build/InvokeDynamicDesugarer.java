package io.parquetjdbc.build;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/**
 * Generates at build time the code that the JVM would generate for lambdas, records and pattern switches. Arguments: a
 * jar, and a regex for the paths of its classes.
 *
 * <p>A first query links about 800 lambdas. Generating their classes at run time, and compiling the JDK code that does
 * so, takes a quarter of its time. A class archive would also avoid that, but a library cannot enable one. The same
 * pass applies {@link ProtobufDescriptorRemover}.
 */
public final class InvokeDynamicDesugarer {
    private InvokeDynamicDesugarer() {}

    public static void main(String[] arguments) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
                Stream<Path> entries = Files.walk(jar.getPath(""))) {
            for (Path file : entries.filter(path -> path.toString().matches(arguments[1] + "\\.class"))
                    .sorted()
                    .toList()) {
                rewriteClass(file, jar);
            }
        }
    }

    private static void rewriteClass(Path file, FileSystem jar) throws IOException {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        RecordMethodGenerator.generateMethods(type);
        PatternSwitches.replaceCallSites(type);
        List<ClassNode> lambdas = LambdaClassGenerator.extractLambdas(type);
        ProtobufDescriptorRemover.removeDescriptors(type);
        // Only debuggers read these tables, which are a fifth of the bytes to inflate and parse.
        type.methods.forEach(method -> method.localVariables = null);
        FileTime modifiedTime = Files.getLastModifiedTime(file);
        for (ClassNode changed :
                Stream.concat(Stream.of(type), lambdas.stream()).toList()) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            changed.accept(writer);
            Files.setLastModifiedTime(
                    Files.write(jar.getPath(changed.name + ".class"), writer.toByteArray()), modifiedTime);
        }
    }
}
