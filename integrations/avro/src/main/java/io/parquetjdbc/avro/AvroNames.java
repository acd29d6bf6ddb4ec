package io.parquetjdbc.avro;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** Assigns the names of one schema's types and fields, which Avro requires to be unique identifiers. */
final class AvroNames {
    /** The property of a renamed field that holds its column's name. */
    static final String ORIGINAL_NAME_PROPERTY = "originalName";

    private static final Set<String> PRIMITIVE_NAMES =
            Set.of("null", "boolean", "int", "long", "float", "double", "bytes", "string");

    private final Set<String> usedTypeNames;
    private final Map<String, Integer> countsByName = new HashMap<>();

    /** @param reservedTypeNames the full names of types that the schema may take from a stored one */
    AvroNames(Set<String> reservedTypeNames) {
        this.usedTypeNames = new HashSet<>(reservedTypeNames);
    }

    /** Returns an unused full name for a type. As in parquet-java, the second type {@code a} is {@code a2.a}. */
    String assignTypeName(String name) {
        String identifier = toIdentifier(name);
        String simpleName = PRIMITIVE_NAMES.contains(identifier) ? identifier + "_" : identifier;
        while (true) {
            int count = countsByName.merge(simpleName, 1, Integer::sum);
            String fullName = count == 1 ? simpleName : simpleName + count + "." + simpleName;
            if (usedTypeNames.add(fullName)) {
                return fullName;
            }
        }
    }

    /** Like {@link #assignTypeName}, but the dots in a Parquet schema's name delimit a namespace. */
    String assignRootName(String name) {
        int simpleNameStart = name.lastIndexOf('.') + 1;
        String simpleName = assignTypeName(name.substring(simpleNameStart));
        if (simpleNameStart == 0) {
            return simpleName;
        }
        String fullName = Stream.of(name.substring(0, simpleNameStart - 1).split("\\.", -1))
                .map(AvroNames::toIdentifier)
                .collect(Collectors.joining(".", "", "." + simpleName));
        usedTypeNames.add(fullName);
        return fullName;
    }

    /** Returns distinct field names for {@code names}. A valid name is changed only where it is repeated. */
    static List<String> assignFieldNames(List<String> names) {
        Set<String> originalNames = Set.copyOf(names);
        Set<String> usedNames = new HashSet<>();
        Map<String, Integer> suffixesByIdentifier = new HashMap<>();
        String[] fieldNames = new String[names.size()];
        for (int i = 0; i < fieldNames.length; i++) {
            String identifier = toIdentifier(names.get(i));
            String candidate = identifier;
            while ((!candidate.equals(names.get(i)) && originalNames.contains(candidate))
                    || !usedNames.add(candidate)) {
                candidate = identifier + "_" + (suffixesByIdentifier.merge(identifier, 1, Integer::sum) + 1);
            }
            fieldNames[i] = candidate;
        }
        return List.of(fieldNames);
    }

    /** Returns the name of the column or struct field that {@code field} represents. */
    static String getOriginalName(Schema.Field field) {
        return Objects.requireNonNullElse(field.getProp(ORIGINAL_NAME_PROPERTY), field.name());
    }

    /** Avro's Java library accepts the letters and digits of any script. */
    private static String toIdentifier(String name) {
        StringBuilder identifier = new StringBuilder();
        if (name.isEmpty() || Character.isDigit(name.charAt(0))) {
            identifier.append('_');
        }
        name.chars().forEach(c -> identifier.append(Character.isLetterOrDigit(c) ? (char) c : '_'));
        return identifier.toString();
    }
}
