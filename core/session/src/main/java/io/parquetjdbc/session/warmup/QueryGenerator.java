package io.parquetjdbc.session.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Generates SQL from the grammar in {@code queries.txt}, in the same order in every JVM. Not thread-safe. */
final class QueryGenerator {
    private static final Pattern RULE_REFERENCE = Pattern.compile("\\$([a-z_]+)");

    private final Map<String, List<String>> alternativesByRule = new HashMap<>();
    private final Random random = new Random(1);

    QueryGenerator() {
        List<String> alternatives = new ArrayList<>();
        for (String line : readGrammar()) {
            if (line.startsWith("$")) {
                alternatives = new ArrayList<>();
                alternativesByRule.put(line.substring(1), alternatives);
            } else if (line.startsWith("    ")) {
                alternatives.add(alternatives.removeLast() + " " + line.strip());
            } else if (line.startsWith("  ")) {
                alternatives.add(line.strip());
            }
        }
    }

    private static List<String> readGrammar() {
        try (InputStream input = requireNonNull(QueryGenerator.class.getResourceAsStream("queries.txt"))) {
            return new String(input.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> getAlternatives(String rule) {
        return requireNonNull(alternativesByRule.get(rule), rule);
    }

    /** Replaces each rule reference in {@code template} with a random expansion of that rule. */
    String expandTemplate(String template) {
        return RULE_REFERENCE.matcher(template).replaceAll(reference -> {
            List<String> alternatives = getAlternatives(reference.group(1));
            return Matcher.quoteReplacement(expandTemplate(alternatives.get(random.nextInt(alternatives.size()))));
        });
    }
}
