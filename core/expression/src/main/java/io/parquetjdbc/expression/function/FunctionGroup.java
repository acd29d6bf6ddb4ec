package io.parquetjdbc.expression.function;

/**
 * A class of related functions. The registry instantiates it through its public constructor when a statement first uses
 * a name that {@link FunctionIndex} assigns to it. Each lambda that {@link #register} creates is a class to load, so a
 * group should be small, and a frequently used function should not share one with many rare ones.
 */
public interface FunctionGroup {
    /** Defines the functions of this group in {@code registry}. Called at most once per registry. */
    void register(FunctionRegistry registry);

    /** Returns the kind of all functions of this group. */
    default FunctionKind getKind() {
        return FunctionKind.SCALAR;
    }
}
