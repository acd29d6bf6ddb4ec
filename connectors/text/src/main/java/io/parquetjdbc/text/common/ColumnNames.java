package io.parquetjdbc.text.common;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Implements the option {@code normalize_names}. */
public final class ColumnNames {
    private static final Pattern LATIN_ACCENTS = Pattern.compile("(?<=\\p{IsLatin})\\p{M}+");
    private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{M}\\p{Nd}_]+");

    /** The words that are reserved in PostgreSQL's grammar, and plausible as headings. */
    private static final Set<String> RESERVED_WORDS = Set.of("""
            all and any array as asc both case cast check column create cross default desc distinct else end except \
            false fetch for from full group having in inner intersect into is join left like limit natural not null \
            offset on or order outer right select some table then to true union unique using values when where window with""".split(" "));

    private ColumnNames() {}

    /** Returns {@code name} as a lower-case identifier that needs no quotes, or an empty string if it has no letter or digit. */
    public static String normalizeName(String name) {
        String unaccented = LATIN_ACCENTS
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFKD))
                .replaceAll("");
        String words = SEPARATORS
                .matcher(Normalizer.normalize(unaccented, Normalizer.Form.NFC))
                .replaceAll(" ");
        String identifier = words.strip().replace(' ', '_').toLowerCase(Locale.ROOT);
        boolean needsPrefix = RESERVED_WORDS.contains(identifier)
                || (!identifier.isEmpty() && Character.isDigit(identifier.codePointAt(0)));
        return needsPrefix ? "_" + identifier : identifier;
    }
}
