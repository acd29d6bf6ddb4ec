package io.parquetjdbc.type;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Matches the columns or struct fields of a table with those of one file. */
public final class FieldNameMatcher {
    private FieldNameMatcher() {}

    public static int[] matchFields(List<Field> tableFields, List<Field> fileFields) {
        return matchNames(
                tableFields.stream().map(Field::name).toList(),
                fileFields.stream().map(Field::name).toList());
    }

    /**
     * Returns the index in {@code fileNames} of each of {@code tableNames}, or -1 if it has no match. Exact matches
     * take precedence over case-insensitive ones, and no name is matched twice.
     */
    public static int[] matchNames(List<String> tableNames, List<String> fileNames) {
        int[] matches = new int[tableNames.size()];
        Arrays.fill(matches, -1);
        boolean[] isMatched = new boolean[fileNames.size()];
        matchByKey(tableNames, fileNames, name -> name, matches, isMatched);
        matchByKey(tableNames, fileNames, name -> name.toLowerCase(Locale.ROOT), matches, isMatched);
        return matches;
    }

    /**
     * Returns the indexes of the {@code fields} that are named exactly {@code name} or, if there are none, of those that differ from
     * it only in case, underscores, hyphens and spaces.
     */
    public static List<Integer> findJavaName(String name, List<Field> fields) {
        List<Integer> matches = new ArrayList<>(1);
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equals(name)) {
                matches.add(i);
            }
        }
        if (matches.isEmpty()) {
            String key = normalizeName(name);
            for (int i = 0; i < fields.size(); i++) {
                if (normalizeName(fields.get(i).name()).equals(key)) {
                    matches.add(i);
                }
            }
        }
        return matches;
    }

    private static String normalizeName(String name) {
        return name.replace("_", "").replace("-", "").replace(" ", "").toLowerCase(Locale.ROOT);
    }

    private static void matchByKey(
            List<String> tableNames,
            List<String> fileNames,
            UnaryOperator<String> keyFunction,
            int[] matches,
            boolean[] isMatched) {
        Map<String, Deque<Integer>> unmatchedIndexesByKey = new HashMap<>();
        for (int i = 0; i < isMatched.length; i++) {
            if (!isMatched[i]) {
                unmatchedIndexesByKey
                        .computeIfAbsent(keyFunction.apply(fileNames.get(i)), name -> new ArrayDeque<>(1))
                        .add(i);
            }
        }
        for (int i = 0; i < matches.length; i++) {
            Deque<Integer> candidates =
                    matches[i] < 0 ? unmatchedIndexesByKey.get(keyFunction.apply(tableNames.get(i))) : null;
            if (candidates != null && !candidates.isEmpty()) {
                matches[i] = candidates.remove();
                isMatched[matches[i]] = true;
            }
        }
    }
}
