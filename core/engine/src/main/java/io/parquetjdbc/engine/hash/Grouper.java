package io.parquetjdbc.engine.hash;

import io.parquetjdbc.runtime.MemoryReservation;
import io.parquetjdbc.runtime.OptimizationFlag;
import io.parquetjdbc.runtime.QueryContext;
import io.parquetjdbc.type.DataType;
import io.parquetjdbc.vector.Batch;
import io.parquetjdbc.vector.BytesVector;
import io.parquetjdbc.vector.DictionaryVector;
import io.parquetjdbc.vector.FlatVector;
import io.parquetjdbc.vector.HeapSizes;
import io.parquetjdbc.vector.LongVector;
import io.parquetjdbc.vector.VectorSelector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Assigns group ids to the rows of batches. If the keys have few enough combined codes, an array indexed by combined
 * code caches the group ids, and only the first row of a group probes the hash table. While the array contains every
 * group, as it does for integer keys in a narrow range, no row does. Not thread-safe.
 */
public final class Grouper implements AutoCloseable {
    private static final int MAX_CODE_COUNT = 1 << 22;
    /** The array is cleared whenever the codes change. Each input row amortizes the clearing of this many entries. */
    private static final int CODES_PER_ROW = 32;

    /** Smaller dictionaries have few combined codes, and can have equal ids by chance. */
    private static final int MIN_SHARED_DICTIONARY_SIZE = 200;

    private final GroupHashTable table;
    private final List<DirectKeyEncoder> encoders = new ArrayList<>();
    private final List<VectorSelector> selectors = new ArrayList<>();
    private final MemoryReservation memory;
    private final @Nullable ShortStringIndex shortStrings;
    private final int maxCodeCount;
    /** For each combined code, the group id plus one, or 0 if it is not cached. */
    private int[] groupByCode = {};

    private int[] idSourceKeys = {};
    private boolean isArrayValid;
    private boolean isArrayComplete;
    private boolean everyKeyHasCode = true;
    private final boolean allowsAscending;
    private boolean isAscending;
    private long clearBudget;
    private int[] codes = {};
    private int[] missedRows = {};
    private int[] missedGroupIds = {};

    public Grouper(List<DataType> keyTypes, long maxCodeBytes, QueryContext context) {
        table = new GroupHashTable(keyTypes, context);
        memory = context.reserve("index the groups of an aggregation");
        maxCodeCount = context.uses(OptimizationFlag.DIRECT_GROUPING)
                ? (int) Math.min(MAX_CODE_COUNT, maxCodeBytes / Integer.BYTES)
                : 0;
        allowsAscending = maxCodeCount > 0 && keyTypes.size() == 1;
        isAscending = allowsAscending;
        shortStrings =
                maxCodeCount > 0 && keyTypes.size() == 1 && keyTypes.getFirst().isStoredAsBytes()
                        ? new ShortStringIndex(context.reserve("index the groups of an aggregation"))
                        : null;
        for (DataType type : keyTypes) {
            encoders.add(new DirectKeyEncoder(
                    maxCodeCount > 0 && keyTypes.size() > 1 ? new GroupHashTable(List.of(type), context) : null));
            selectors.add(new VectorSelector());
        }
    }

    public GroupHashTable getTable() {
        return table;
    }

    /** Returns the size of the keys and their hash tables. The array of codes has a limit of its own. */
    public long getRetainedBytes() {
        long bytes = table.getRetainedBytes() + (shortStrings == null ? 0 : shortStrings.getRetainedBytes());
        for (DirectKeyEncoder encoder : encoders) {
            bytes += encoder.getRetainedBytes();
        }
        return bytes;
    }

    public void clear() {
        table.clear();
        if (shortStrings != null) {
            shortStrings.clear();
        }
        isArrayValid = false;
        everyKeyHasCode = true;
        isAscending = allowsAscending;
        encoders.forEach(DirectKeyEncoder::resetRange);
    }

    /** Returns whether an existing group is found by one array lookup, without hashing. */
    public boolean isDirect() {
        return isArrayValid && isArrayComplete;
    }

    /** Makes each row a new group without a lookup, and writes its id to {@code groupIds}. Clear the groups before the next lookup. */
    public void appendRows(Batch batch, int[] groupIds) {
        int firstGroupId = table.size();
        table.appendGroups(flattenKeys(batch, null, batch.size()), batch.size());
        for (int row = 0; row < batch.size(); row++) {
            groupIds[row] = firstGroupId + row;
        }
    }

    /** Like {@link #findOrAdd(Batch, int[])}, for rows whose hashes are known. Use only one of the two on a grouper. */
    public void findOrAdd(Batch batch, long[] hashes, int[] groupIds) {
        table.findOrAdd(flattenKeys(batch, null, batch.size()), hashes, batch.size(), groupIds);
    }

    /** Writes the group id of each row to {@code groupIds}. The keys are the leading columns of {@code batch}. */
    public void findOrAdd(Batch batch, int[] groupIds) {
        int count = batch.size();
        clearBudget += (long) CODES_PER_ROW * count;
        if (codes.length < count) {
            codes = new int[count];
            missedRows = new int[count + 1];
            missedGroupIds = new int[count];
        }
        if (isAscending && tryAddAscending(batch, groupIds)) {
            return;
        }
        if (isAscending && table.size() > 0) {
            everyKeyHasCode = encoders.get(0).coverValues(table.getKeys()[0], maxCodeCount)
                    != DirectKeyEncoder.CoverageResult.IMPOSSIBLE;
        }
        isAscending = false;
        if (!prepareCodes(batch)) {
            isArrayValid = false;
            findOrAddByHash(batch, groupIds);
            return;
        }
        encodeKeys(batch, codes);
        if (!lookUpGroups(count, groupIds)) {
            addMissedGroups(batch, groupIds);
            lookUpGroups(count, groupIds);
        }
    }

    private void findOrAddByHash(Batch batch, int[] groupIds) {
        int count = batch.size();
        FlatVector[] keys = flattenKeys(batch, null, count);
        if (shortStrings == null
                || !(keys[0] instanceof BytesVector strings)
                || !ShortStringIndex.isSuitable(strings, count)) {
            table.findOrAdd(keys, count, groupIds);
            return;
        }
        int missedCount = shortStrings.findGroups(strings, count, groupIds, missedRows);
        table.findOrAdd(flattenKeys(batch, missedRows, missedCount), missedCount, missedGroupIds);
        for (int i = 0; i < missedCount; i++) {
            groupIds[missedRows[i]] = missedGroupIds[i];
        }
        shortStrings.addGroups(missedRows, missedCount, groupIds);
    }

    /**
     * The fast path for a single non-decreasing integer key, where a row either belongs to the last group or starts a
     * new one. Returns false, and adds no group, if it does not apply to {@code batch}.
     */
    private boolean tryAddAscending(Batch batch, int[] groupIds) {
        if (batch.size() == 0
                || !(batch.column(0).flat() instanceof LongVector keys)
                || keys.mayHaveNulls()
                || keys.isWide()) {
            return false;
        }
        long[] values = keys.values();
        int[] firstRows = missedRows;
        int existingCount = table.size();
        long previous = existingCount == 0 ? values[0] : ((LongVector) table.getKeys()[0]).values()[existingCount - 1];
        int addedCount = existingCount == 0 ? 1 : 0;
        firstRows[0] = 0;
        for (int row = 0; row < batch.size(); row++) {
            if (values[row] < previous) {
                return false;
            }
            firstRows[addedCount] = row;
            long delta = values[row] - previous;
            addedCount += (int) ((delta | -delta) >>> 63);
            groupIds[row] = existingCount + addedCount - 1;
            previous = values[row];
        }
        table.appendGroups(flattenKeys(batch, firstRows, addedCount), addedCount);
        return true;
    }

    private void encodeKeys(Batch keys, int[] combinedCodes) {
        for (int i = 0; i < encoders.size(); i++) {
            encoders.get(i).appendCodes(keys.column(i), keys.size(), i == 0, combinedCodes);
        }
    }

    /** Inserts all existing groups into {@code groupByCode}, which must have been cleared. */
    private void indexExistingGroups() {
        int[] groupCodes = new int[table.size()];
        encodeKeys(new Batch(groupCodes.length, table.getKeys()), groupCodes);
        for (int group = 0; group < groupCodes.length; group++) {
            groupByCode[groupCodes[group]] = group + 1;
        }
    }

    private boolean prepareCodes(Batch batch) {
        int[] batchIdSourceKeys = findIdSourceKeys(batch);
        isArrayValid &= Arrays.equals(batchIdSourceKeys, idSourceKeys);
        idSourceKeys = batchIdSourceKeys;
        for (int i = 0; i < encoders.size(); i++) {
            DirectKeyEncoder.CoverageResult coverage;
            if (maxCodeCount == 0) {
                coverage = DirectKeyEncoder.CoverageResult.IMPOSSIBLE;
            } else if (idSourceKeys[i] >= 0) {
                coverage = encoders.get(i).coverWithIds((DictionaryVector) batch.column(i), idSourceKeys[i] < i);
            } else {
                coverage = encoders.get(i).coverValues(batch.column(i), maxCodeCount);
            }
            if (coverage == DirectKeyEncoder.CoverageResult.IMPOSSIBLE) {
                everyKeyHasCode = false;
                return false;
            }
            isArrayValid &= coverage == DirectKeyEncoder.CoverageResult.UNCHANGED;
        }
        if (isArrayValid) {
            return true;
        }
        for (int i = 0; i < encoders.size() && computeCodeCount() > maxCodeCount; i++) {
            encoders.get(i).useIdsIfFewer(batch.column(i));
        }
        long requiredCodeCount = computeCodeCount();
        if (requiredCodeCount > maxCodeCount || requiredCodeCount > clearBudget) {
            return false;
        }
        clearBudget -= requiredCodeCount;
        if (groupByCode.length < requiredCodeCount) {
            groupByCode = new int[0];
            memory.resize(HeapSizes.getArrayBytes(Integer.BYTES * requiredCodeCount));
            groupByCode = new int[(int) requiredCodeCount];
        } else {
            Arrays.fill(groupByCode, 0, (int) requiredCodeCount, 0);
        }
        isArrayValid = true;
        isArrayComplete = everyKeyHasCode && encoders.stream().allMatch(DirectKeyEncoder::usesOffsetCodes);
        if (isArrayComplete) {
            indexExistingGroups();
        }
        return true;
    }

    /**
     * Returns, for each key that shares its dictionary ids with another, the index of the first key with those ids, and
     * -1 for other keys. Keys from one side of a join share ids, and need only one code in total.
     */
    private int[] findIdSourceKeys(Batch batch) {
        int[] sourceKeys = new int[encoders.size()];
        Arrays.fill(sourceKeys, -1);
        for (int i = 1; i < sourceKeys.length; i++) {
            for (int j = 0; j < i && sourceKeys[i] < 0; j++) {
                if (batch.column(i) instanceof DictionaryVector key
                        && batch.column(j) instanceof DictionaryVector other
                        && key.dictionary().size() >= MIN_SHARED_DICTIONARY_SIZE
                        && key.dictionary().size() == other.dictionary().size()
                        && Arrays.equals(key.ids(), 0, batch.size(), other.ids(), 0, batch.size())) {
                    sourceKeys[i] = j;
                    sourceKeys[j] = j;
                }
            }
        }
        return sourceKeys;
    }

    private long computeCodeCount() {
        long product = 1;
        for (DirectKeyEncoder encoder : encoders) {
            product *= encoder.getCodeCount();
            if (product >= Integer.MAX_VALUE) {
                return Integer.MAX_VALUE;
            }
        }
        return product;
    }

    /** Reads each row's group id from {@code groupByCode}, or -1 on a miss. Returns whether there was no miss. */
    private boolean lookUpGroups(int count, int[] groupIds) {
        int[] lookupTable = groupByCode;
        int[] rowCodes = codes;
        int negativeIfMissed = 0;
        for (int i = 0; i < count; i++) {
            int group = lookupTable[rowCodes[i]] - 1;
            groupIds[i] = group;
            negativeIfMissed |= group;
        }
        return negativeIfMissed >= 0;
    }

    private void addMissedGroups(Batch batch, int[] groupIds) {
        int count = 0;
        for (int i = 0; i < batch.size(); i++) {
            if (groupIds[i] < 0 && groupByCode[codes[i]] == 0) {
                groupByCode[codes[i]] = -1;
                missedRows[count++] = i;
            }
        }
        if (isArrayComplete) {
            for (int i = 0; i < count; i++) {
                missedGroupIds[i] = table.size() + i;
            }
            table.appendGroups(flattenKeys(batch, missedRows, count), count);
        } else {
            table.findOrAdd(flattenKeys(batch, missedRows, count), count, missedGroupIds);
        }
        for (int i = 0; i < count; i++) {
            groupByCode[codes[missedRows[i]]] = missedGroupIds[i] + 1;
        }
    }

    private FlatVector[] flattenKeys(Batch batch, int @Nullable [] rows, int count) {
        FlatVector[] keys = new FlatVector[encoders.size()];
        for (int i = 0; i < keys.length; i++) {
            keys[i] =
                    (rows == null ? batch.column(i) : selectors.get(i).selectRows(batch.column(i), rows, count)).flat();
        }
        return keys;
    }

    @Override
    public void close() {
        table.close();
        if (shortStrings != null) {
            shortStrings.close();
        }
        encoders.forEach(DirectKeyEncoder::close);
        memory.close();
    }
}
