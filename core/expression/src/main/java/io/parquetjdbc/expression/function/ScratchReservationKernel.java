package io.parquetjdbc.expression.function;

import io.parquetjdbc.expression.Kernel;
import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.FlatVector;

/**
 * Wraps a kernel that builds temporary structures for each row, and reserves them for a row that is too large for a batch.
 *
 * @param sizeFactor the size of those structures relative to the row's flat size
 */
record ScratchReservationKernel(Kernel kernel, int sizeFactor, QueryContext context) implements Kernel {
    @Override
    public void apply(FlatVector[] arguments, FlatVector result) {
        // Such a row is alone in its batch.
        long flatBytes = result.size() == 1 ? new Batch(1, arguments).getFlatBytes(0, 1) : 0;
        if (flatBytes <= Batch.MAX_BYTES) {
            kernel.apply(arguments, result);
            return;
        }
        try (MemoryReservation memory = context.reserve("apply a function to the elements of a long list")) {
            memory.resize(sizeFactor * flatBytes);
            kernel.apply(arguments, result);
        }
    }
}
