package io.parquetjdbc.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Prevents the JIT from inlining loops over batches, and recursive methods over trees. Arguments: directories of class files.
 *
 * <p>Inlining dozens of such loops produces one method that takes seconds to compile, is recompiled whenever a query
 * takes a new branch, and blocks all other compilation. A library cannot set JVM flags and Java has no public
 * annotation for this, so each such method is padded with unreachable bytecode until it exceeds HotSpot's inlining
 * limit.
 */
public final class LoopInliningBlocker {
    /** HotSpot's FreqInlineSize. */
    private static final int MAX_INLINE_BYTES = 325;

    private LoopInliningBlocker() {}

    public static void main(String[] directories) throws IOException {
        for (String directory : directories) {
            try (Stream<Path> files = Files.walk(Path.of(directory))) {
                for (Path file :
                        files.filter(path -> path.toString().endsWith(".class")).toList()) {
                    rewriteClass(file);
                }
            }
        }
    }

    private static void rewriteClass(Path file) throws IOException {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        List<MethodNode> loopMethods = type.methods.stream()
                .filter(method -> (hasLoop(method) || isRecursive(type, method))
                        && !allowsInlining(method)
                        && getCodeSize(method) <= MAX_INLINE_BYTES)
                .toList();
        if (!loopMethods.isEmpty()) {
            loopMethods.forEach(LoopInliningBlocker::padMethod);
            ClassWriter writer = new ClassWriter(0);
            type.accept(writer);
            Files.write(file, writer.toByteArray());
        }
    }

    private static boolean hasLoop(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof JumpInsnNode jump
                    && method.instructions.indexOf(jump.label) < method.instructions.indexOf(jump)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isRecursive(ClassNode type, MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions) {
            if (instruction instanceof MethodInsnNode call
                    && call.owner.equals(type.name)
                    && call.name.equals(method.name)
                    && call.desc.equals(method.desc)) {
                return true;
            }
        }
        return false;
    }

    private static boolean allowsInlining(MethodNode method) {
        return method.invisibleAnnotations != null
                && method.invisibleAnnotations.stream()
                        .anyMatch(annotation -> annotation.desc.equals(Type.getDescriptor(AllowInlining.class)));
    }

    private static int getCodeSize(MethodNode method) {
        CodeSizeEvaluator evaluator = new CodeSizeEvaluator(null);
        method.instructions.accept(evaluator);
        return evaluator.getMinSize();
    }

    /** Appends unreachable NOPs. The verifier requires a stack map frame before them and a terminator after them. */
    private static void padMethod(MethodNode method) {
        int paddingBytes = MAX_INLINE_BYTES - getCodeSize(method);
        method.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
        for (int i = 0; i < paddingBytes; i++) {
            method.visitInsn(Opcodes.NOP);
        }
        method.visitInsn(Opcodes.ATHROW);
    }
}
