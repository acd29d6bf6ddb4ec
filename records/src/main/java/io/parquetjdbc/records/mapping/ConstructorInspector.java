package io.parquetjdbc.records.mapping;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;

/** Inspects the bytecode of a record's constructor. */
final class ConstructorInspector {
    private ConstructorInspector() {}

    /**
     * Returns whether {@code constructor} only assigns fields, as an implicit one does. Reflection cannot tell, so this reads
     * the class file. It initializes the class.
     */
    static boolean isTrivial(Constructor<?> constructor) {
        Class<?> type = constructor.getDeclaringClass();
        String descriptor = MethodType.methodType(void.class, constructor.getParameterTypes())
                .descriptorString();
        try (InputStream classFile =
                type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            Class.forName(type.getName(), true, type.getClassLoader());
            return classFile != null
                    && ClassFile.of().parse(classFile.readAllBytes()).methods().stream()
                            .filter(method -> method.methodName().equalsString(ConstantDescs.INIT_NAME)
                                    && method.methodType().equalsString(descriptor))
                            .flatMap(method -> method.code().stream())
                            .anyMatch(code -> code.elementStream().allMatch(ConstructorInspector::isTrivial));
        } catch (IOException | ClassNotFoundException | IllegalArgumentException e) {
            return false;
        }
    }

    private static boolean isTrivial(CodeElement element) {
        return switch (element) {
            case LoadInstruction _ -> true;
            case InvokeInstruction call -> call.owner().name().equalsString("java/lang/Record");
            case Instruction instruction ->
                instruction.opcode() == Opcode.PUTFIELD || instruction.opcode() == Opcode.RETURN;
            default -> true;
        };
    }
}
