package io.parquetjdbc.expression.function;

import static java.util.Objects.requireNonNull;

import io.parquetjdbc.error.ErrorCode;
import io.parquetjdbc.error.ParquetException;
import io.parquetjdbc.expression.Expression;
import io.parquetjdbc.type.DataType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All functions and operators, by lower-case name, for planning and for JDBC metadata. A {@link FunctionGroup} is
 * loaded when one of its names is first requested, so a statement loads no function that it does not use. Thread-safe.
 */
public final class FunctionRegistry {
    public static final FunctionRegistry INSTANCE = new FunctionRegistry();

    /**
     * A function with one or more names. In {@code parameters}, brackets mark optional parameters and an ellipsis marks
     * repetition.
     */
    public record Signature(FunctionKind kind, List<String> names, String parameters) {}

    private record Definition(
            FunctionKind kind, int minArguments, int maxArguments, Function<CallBinding, Expression> binding) {}

    private final Map<String, Definition> definitions = new ConcurrentHashMap<>();
    private final List<Signature> signatures = new ArrayList<>();
    private final Set<String> loadedGroups = new HashSet<>();
    private FunctionKind loadingKind = FunctionKind.SCALAR;

    FunctionRegistry() {}

    /** Defines an operator with {@code minArguments} to {@code maxArguments} operands. */
    public void defineOperator(
            String symbol, int minArguments, int maxArguments, Function<CallBinding, Expression> binding) {
        if (definitions.putIfAbsent(symbol, new Definition(loadingKind, minArguments, maxArguments, binding)) != null) {
            throw new IllegalStateException("The function " + symbol + " is defined twice");
        }
    }

    /** Defines a function from a {@code declaration} such as {@code substring, substr(text, start[, length])}. */
    public void defineFunction(String declaration, Function<CallBinding, Expression> binding) {
        int parenthesisIndex = declaration.indexOf('(');
        String parameters = declaration.substring(parenthesisIndex + 1, declaration.length() - 1);
        List<String> names = new ArrayList<>();
        for (String name : declaration.substring(0, parenthesisIndex).split(",", -1)) {
            names.add(name.trim());
        }
        signatures.add(new Signature(loadingKind, List.copyOf(names), parameters));
        int minArguments = countParameters(removeOptionalParameters(parameters));
        int maxArguments = parameters.contains("...") ? Integer.MAX_VALUE : countParameters(parameters);
        for (String name : names) {
            defineOperator(name, minArguments, maxArguments, binding);
        }
    }

    /**
     * Defines a function that runs one row at a time on Java objects, after its arguments are coerced to
     * {@code parameters}.
     */
    public void defineFunction(
            String declaration, DataType resultType, List<DataType> parameters, RowWiseKernel.RowFunction function) {
        defineFunction(
                declaration,
                call -> call.bindRowFunction(resultType, call.coerceTo(parameters.toArray(DataType[]::new)), function));
    }

    private static String removeOptionalParameters(String parameters) {
        int start = parameters.indexOf('[');
        String required = start < 0
                ? parameters
                : parameters.substring(0, start) + parameters.substring(parameters.lastIndexOf(']') + 1);
        return required.replace(", ...", "");
    }

    private static int countParameters(String parameters) {
        return parameters.isEmpty()
                ? 0
                : parameters.length() - parameters.replace(",", "").length() + 1;
    }

    synchronized void loadGroup(String className) {
        if (loadedGroups.contains(className)) {
            return;
        }
        try {
            FunctionGroup group = Class.forName(className)
                    .asSubclass(FunctionGroup.class)
                    .getConstructor()
                    .newInstance();
            loadingKind = group.getKind();
            group.register(this);
            loadedGroups.add(className);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot instantiate the function group " + className, e);
        }
    }

    /** Returns the names of the functions and operators of the groups that are loaded. */
    Set<String> getLoadedNames() {
        return Set.copyOf(definitions.keySet());
    }

    private @Nullable Definition findDefinition(String name) {
        Definition definition = definitions.get(name);
        if (definition != null) {
            return definition;
        }
        String className = FunctionIndex.findGroup(name);
        if (className != null) {
            loadGroup(className);
        }
        return definitions.get(name);
    }

    /** Returns the kind of the function or operator {@code name}, or null if it is unknown. */
    public @Nullable FunctionKind findKind(String name) {
        Definition definition = findDefinition(name);
        return definition == null ? null : definition.kind();
    }

    /** Returns the names of the parameters of the function {@code name}, in the order of its declaration. */
    public synchronized List<String> getParameterNames(String name) {
        findDefinition(name);
        return signatures.stream()
                .filter(signature -> signature.names().contains(name))
                .flatMap(signature -> Stream.of(
                        signature.parameters().replaceAll("[\\[\\]]", "").split(",")))
                .map(String::strip)
                .toList();
    }

    /** Returns the minimum number of arguments of the known function {@code name}. */
    public int getRequiredArgumentCount(String name) {
        return requireNonNull(findDefinition(name)).minArguments();
    }

    /** Returns whether {@code name} is a function without arguments that can return a different value on each call. */
    public boolean isVolatile(String name) {
        Definition definition = findDefinition(name);
        return definition != null
                && definition.maxArguments() == 0
                && ExpressionBinder.DEFAULT.bindCall(name).isVolatile();
    }

    /** Loads all groups, and returns the signatures of their functions in no particular order. */
    public synchronized List<Signature> getSignatures() {
        FunctionIndex.getNamesByGroup().keySet().forEach(this::loadGroup);
        return List.copyOf(signatures);
    }

    Expression bind(CallBinding call) {
        Definition definition = findDefinition(call.name());
        if (definition == null) {
            throw new ParquetException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    "The function or operator " + call.name().toUpperCase(Locale.ROOT) + " is not supported");
        } else if (call.getArgumentCount() < definition.minArguments()
                || call.getArgumentCount() > definition.maxArguments()) {
            throw call.createTypeMismatchError();
        }
        return definition.binding().apply(call);
    }
}
