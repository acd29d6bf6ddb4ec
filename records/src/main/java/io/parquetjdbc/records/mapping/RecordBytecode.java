package io.parquetjdbc.records.mapping;

import static java.lang.constant.ConstantDescs.BSM_CLASS_DATA_AT;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Generates the hidden classes that call a record's constructor and accessors. Their method handles are constants, so the
 * JIT inlines them. The handles are erased, so the code names no class of the record's loader, and needs no access to one.
 */
final class RecordBytecode {
    private static final ClassDesc OBJECT_ARRAY = CD_Object.arrayType();
    private static final ClassDesc VALUE_WRITER = describeClass(ValueWriter.class);

    private RecordBytecode() {}

    /** Generates {@code for (row...) records[row] = new R((int) column0[indexes0[row]], ...)}. */
    static RecordConstructor generateConstructor(Constructor<?> canonical) throws ReflectiveOperationException {
        MethodHandle handle = eraseHandle(MethodHandles.lookup().unreflectConstructor(canonical));
        List<Class<?>> parameters = handle.type().parameterList();
        MethodTypeDesc signature = MethodTypeDesc.of(CD_void, OBJECT_ARRAY, describeClass(int[][].class), OBJECT_ARRAY);
        return defineClass(RecordConstructor.class, "constructRecords", signature, List.of(handle), code -> {
            int recordsSlot = code.parameterSlot(2);
            int[] columnSlots = new int[parameters.size()];
            int[] indexSlots = new int[parameters.size()];
            for (int i = 0; i < columnSlots.length; i++) {
                indexSlots[i] = code.allocateLocal(TypeKind.REFERENCE);
                code.aload(code.parameterSlot(1)).loadConstant(i).aaload().astore(indexSlots[i]);
                columnSlots[i] = code.allocateLocal(TypeKind.REFERENCE);
                code.aload(code.parameterSlot(0)).loadConstant(i).aaload();
                code.checkcast(describeClass(getCarrierClass(parameters.get(i)).arrayType()))
                        .astore(columnSlots[i]);
            }
            int rowSlot = code.allocateLocal(TypeKind.INT);
            Label loopEnd = code.newLabel();
            Label loopStart = code.iconst_0().istore(rowSlot).newBoundLabel();
            code.iload(rowSlot).aload(recordsSlot).arraylength().if_icmpge(loopEnd);
            code.aload(recordsSlot).iload(rowSlot);
            loadHandle(code, 0);
            for (int i = 0; i < columnSlots.length; i++) {
                TypeKind carrier = TypeKind.from(getCarrierClass(parameters.get(i)));
                code.aload(columnSlots[i])
                        .aload(indexSlots[i])
                        .iload(rowSlot)
                        .iaload()
                        .arrayLoad(carrier);
                convertValue(code, carrier, TypeKind.from(parameters.get(i)));
            }
            invokeHandle(code, handle);
            code.aastore()
                    .iinc(rowSlot, 1)
                    .goto_(loopStart)
                    .labelBinding(loopEnd)
                    .return_();
        });
    }

    /** Generates {@code writers[0].writeLong(record.id()); writers[1].writeObject(record.name()); ...}. */
    static RecordDeconstructor generateDeconstructor(List<Method> accessors) throws ReflectiveOperationException {
        List<MethodHandle> handles = new ArrayList<>();
        for (Method accessor : accessors) {
            handles.add(eraseHandle(MethodHandles.lookup().unreflect(accessor)));
        }
        MethodTypeDesc signature = MethodTypeDesc.of(CD_void, CD_Object, VALUE_WRITER.arrayType());
        return defineClass(RecordDeconstructor.class, "writeComponents", signature, handles, code -> {
            for (int i = 0; i < handles.size(); i++) {
                Class<?> componentClass = handles.get(i).type().returnType();
                Class<?> carrier = getCarrierClass(componentClass);
                code.aload(code.parameterSlot(1)).loadConstant(i).aaload();
                loadHandle(code, i);
                code.aload(code.parameterSlot(0));
                invokeHandle(code, handles.get(i));
                convertValue(code, TypeKind.from(componentClass), TypeKind.from(carrier));
                String method = switch (TypeKind.from(carrier)) {
                    case LONG -> "writeLong";
                    case DOUBLE -> "writeDouble";
                    default -> "writeObject";
                };
                code.invokevirtual(VALUE_WRITER, method, MethodTypeDesc.of(CD_void, describeClass(carrier)));
            }
            code.return_();
        });
    }

    /** Returns the class in which readers and writers pass a value of {@code type}. */
    private static Class<?> getCarrierClass(Class<?> type) {
        if (type == float.class || type == double.class) {
            return double.class;
        }
        return type.isPrimitive() ? long.class : Object.class;
    }

    private static void convertValue(CodeBuilder code, TypeKind from, TypeKind to) {
        if (from != to) {
            code.conversion(from, to);
        }
    }

    private static MethodHandle eraseHandle(MethodHandle handle) {
        return handle.asFixedArity().asType(handle.type().erase());
    }

    private static void loadHandle(CodeBuilder code, int index) {
        code.ldc(DynamicConstantDesc.ofNamed(BSM_CLASS_DATA_AT, DEFAULT_NAME, CD_MethodHandle, index));
    }

    private static void invokeHandle(CodeBuilder code, MethodHandle handle) {
        code.invokevirtual(
                CD_MethodHandle,
                "invokeExact",
                handle.type().describeConstable().orElseThrow());
    }

    private static ClassDesc describeClass(Class<?> type) {
        return type.describeConstable().orElseThrow();
    }

    /** Returns an instance of a new hidden class, which is unloaded when the instance is unreachable. */
    private static <T> T defineClass(
            Class<T> implemented,
            String method,
            MethodTypeDesc signature,
            List<MethodHandle> handles,
            Consumer<CodeBuilder> body)
            throws ReflectiveOperationException {
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of(implemented.getName() + "Impl"),
                        builder -> builder.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC)
                                .withInterfaceSymbols(describeClass(implemented))
                                .withMethodBody(
                                        INIT_NAME,
                                        MTD_void,
                                        0,
                                        code -> code.aload(0)
                                                .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                                .return_())
                                .withMethodBody(method, signature, ClassFile.ACC_PUBLIC, body));
        Class<?> hiddenClass = MethodHandles.lookup()
                .defineHiddenClassWithClassData(bytes, handles, true)
                .lookupClass();
        return implemented.cast(hiddenClass.getDeclaredConstructor().newInstance());
    }
}
