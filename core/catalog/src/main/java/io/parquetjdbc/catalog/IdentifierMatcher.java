package io.parquetjdbc.catalog;

import io.parquetjdbc.expression.function.text.EditDistance;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Matches case-preserving, case-insensitive identifiers. */
public final class IdentifierMatcher {
    private static final int MAX_COMPARED_LENGTH = 200;
    private static final int MAX_SUGGESTION_DISTANCE = 3;
    private static final int CHARACTERS_PER_ERROR = 6;

    private IdentifierMatcher() {}

    /** Returns the items named exactly {@code name} or, if there are none, those that match it ignoring case. */
    public static <T> List<T> findMatches(Collection<T> items, Function<T, String> getName, String name) {
        List<T> exactMatches =
                items.stream().filter(item -> getName.apply(item).equals(name)).toList();
        return exactMatches.isEmpty()
                ? items.stream()
                        .filter(item -> getName.apply(item).equalsIgnoreCase(name))
                        .toList()
                : exactMatches;
    }

    /**
     * Returns an error message suffix that suggests the element of {@code knownNames} nearest to {@code name}, or an empty
     * string if none is a few typing errors away or is an extension of it, as {@code order_id} is of {@code order}.
     */
    public static String formatSuggestion(String name, Collection<String> knownNames) {
        String lowerCaseName = normalizeName(name);
        int maxDistance = Math.min(MAX_SUGGESTION_DISTANCE, 1 + lowerCaseName.length() / CHARACTERS_PER_ERROR);
        String nearestName = null;
        int nearestDistance = Integer.MAX_VALUE;
        for (String candidate : knownNames.stream().sorted().toList()) {
            String lowerCaseCandidate = normalizeName(candidate);
            int distance = EditDistance.computeDistanceWithTranspositions(lowerCaseName, lowerCaseCandidate);
            boolean isNear = (distance <= maxDistance && distance < lowerCaseName.length())
                    || lowerCaseCandidate.startsWith(lowerCaseName + "_")
                    || lowerCaseCandidate.endsWith("_" + lowerCaseName)
                    || lowerCaseCandidate.endsWith("." + lowerCaseName);
            if (isNear && !name.isEmpty() && distance < nearestDistance) {
                nearestName = candidate;
                nearestDistance = distance;
            }
        }
        return nearestName == null ? "" : ". The nearest name is \"" + nearestName + "\"";
    }

    private static String normalizeName(String name) {
        return name.substring(0, Math.min(name.length(), MAX_COMPARED_LENGTH)).toLowerCase(Locale.ROOT);
    }
}
