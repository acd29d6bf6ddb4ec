package io.parquetjdbc.expression.function.datetime;

import io.parquetjdbc.expression.function.CallBinding;
import io.parquetjdbc.expression.function.DatePart;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A compiled time format, which {@link TimePrinter} and {@link TimeParser} interpret. It is immutable.
 *
 * @param isPostgres whether it is a template of {@code to_char}, as opposed to a format of {@code strftime}
 */
record TimePattern(List<Element> elements, boolean isPostgres) {
    static final List<String> MONTHS =
            List.of("January February March April May June July August September October November December".split(" "));
    private static final List<String> ROMAN_MONTHS = List.of("I II III IV V VI VII VIII IX X XI XII".split(" "));
    static final List<String> WEEKDAYS = List.of("Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" "));

    private static final Pattern C_TOKEN = Pattern.compile("(?s)%(-?)(.?)|[^%]+");

    /** Longer codes precede their prefixes. */
    private static final String POSTGRES_CODES =
            "A\\.[MD]\\.|P\\.M\\.|B\\.C\\.|[AP]M|AD|BC|CC|DAY|DDD|DD|DY|D|FF[1-6]|FX"
                    + "|HH24|HH12|HH|IDDD|ID|IW|IY{0,3}|J|MI|MM|MONTH|MON|MS|OF|Q|RM|S{4,5}|SS|TZ[HM]?|US|WW|W|Y,YYY|Y{1,4}";

    /** The T in {@code DDTHH24} is the separator of ISO 8601, and not the start of an ordinal suffix. */
    private static final Pattern POSTGRES_TOKEN = Pattern.compile("(?s)(?<prefix>FM|fm|TM|tm)?(?<code>Month|Mon|Day|Dy|"
            + POSTGRES_CODES + "|" + POSTGRES_CODES.toLowerCase(Locale.ROOT) + ")(?<suffix>TH(?!H)|th(?!h)|SP)?"
            + "|\"(?<quoted>(?:[^\"\\\\]++|\\\\.?)*+)\"?|\\\\(?<quote>\")|.");

    sealed interface Element {}

    record Text(String text) implements Element {}

    /**
     * A component in decimal digits. A year of less than four digits is printed modulo its width.
     *
     * @param padding the character that fills the width, or empty for none
     * @param suffix {@code TH} or {@code th} for an ordinal suffix in that case, otherwise empty
     */
    record Digits(TimeComponent component, int width, String padding, String suffix) implements Element {}

    /** A component as one of {@code names}, of which the first represents its minimum, padded to {@code width}. */
    record Name(TimeComponent component, List<String> names, int width) implements Element {}

    /** The fraction of a second. */
    record Fraction(int width) implements Element {}

    /** The year with a comma after its thousands. */
    record GroupedYear() implements Element {}

    /** The offset from UTC in hours, and in minutes unless they are zero. */
    record Offset(boolean isPadded) implements Element {}

    record ZoneName(boolean isLowerCase) implements Element {}

    /**
     * Throws if a format of {@code strftime} has an unknown code. In a template, anything other than a code is literal
     * text.
     */
    static TimePattern compile(String format, boolean isPostgres) {
        List<Element> elements = new ArrayList<>();
        if (isPostgres) {
            addPostgresElements(format, elements);
        } else {
            addStrftimeElements(format, elements);
        }
        return new TimePattern(List.copyOf(elements), isPostgres);
    }

    /** Whether parsed text denotes an instant. */
    boolean hasZone() {
        return elements.stream()
                .anyMatch(element -> element instanceof Offset
                        || element instanceof ZoneName
                        || (element instanceof Digits digits && digits.component() == TimeComponent.EPOCH_SECOND));
    }

    /** Returns the coarsest unit to which a timestamp can be truncated without changing its text. */
    DatePart getGranularity() {
        return elements.stream()
                .map(element -> switch (element) {
                    case Digits digits -> digits.component().getGranularity();
                    case Name name -> name.component().getGranularity();
                    case Fraction _ -> DatePart.NANOSECOND;
                    default -> DatePart.DAY;
                })
                .max(DatePart::compareTo)
                .orElse(DatePart.DAY);
    }

    private static void addStrftimeElements(String format, List<Element> elements) {
        for (Matcher token = C_TOKEN.matcher(format); token.find(); ) {
            switch (token.group()) {
                case "%F", "%x" -> addStrftimeElements("%Y-%m-%d", elements);
                case "%T", "%X" -> addStrftimeElements("%H:%M:%S", elements);
                case "%R" -> addStrftimeElements("%H:%M", elements);
                case "%c" -> addStrftimeElements("%F %T", elements);
                default -> elements.add(token.group(2) == null ? new Text(token.group()) : compileStrftimeCode(token));
            }
        }
    }

    private static Element compileStrftimeCode(Matcher token) {
        String padding = token.group(1).isEmpty() ? "0" : "";
        return switch (token.group(2)) {
            case "Y" -> new Digits(TimeComponent.YEAR, 4, padding, "");
            case "y" -> new Digits(TimeComponent.YEAR, 2, padding, "");
            case "G" -> new Digits(TimeComponent.ISO_YEAR, 4, padding, "");
            case "m" -> new Digits(TimeComponent.MONTH, 2, padding, "");
            case "V" -> new Digits(TimeComponent.ISO_WEEK, 2, padding, "");
            case "U" -> new Digits(TimeComponent.SUNDAY_WEEK, 2, padding, "");
            case "W" -> new Digits(TimeComponent.MONDAY_WEEK, 2, padding, "");
            case "j" -> new Digits(TimeComponent.DAY_OF_YEAR, 3, padding, "");
            case "d" -> new Digits(TimeComponent.DAY, 2, padding, "");
            case "e" -> new Digits(TimeComponent.DAY, 2, padding.replace('0', ' '), "");
            case "u" -> new Digits(TimeComponent.ISO_WEEKDAY, 1, padding, "");
            case "w" -> new Digits(TimeComponent.WEEKDAY_FROM_ZERO, 1, padding, "");
            case "H" -> new Digits(TimeComponent.HOUR, 2, padding, "");
            case "I" -> new Digits(TimeComponent.CLOCK_HOUR, 2, padding, "");
            case "M" -> new Digits(TimeComponent.MINUTE, 2, padding, "");
            case "S" -> new Digits(TimeComponent.SECOND, 2, padding, "");
            case "s" -> new Digits(TimeComponent.EPOCH_SECOND, 18, "", "");
            case "B" -> new Name(TimeComponent.MONTH, MONTHS, 0);
            case "b", "h" -> new Name(TimeComponent.MONTH, abbreviateNames(MONTHS), 0);
            case "A" -> new Name(TimeComponent.ISO_WEEKDAY, WEEKDAYS, 0);
            case "a" -> new Name(TimeComponent.ISO_WEEKDAY, abbreviateNames(WEEKDAYS), 0);
            case "p" -> new Name(TimeComponent.MERIDIEM, List.of("AM", "PM"), 0);
            case "g" -> new Fraction(3);
            case "f" -> new Fraction(6);
            case "n" -> new Fraction(9);
            case "z" -> new Offset(true);
            case "Z" -> new ZoneName(false);
            case "%" -> new Text("%");
            default ->
                throw CallBinding.createInvalidArgumentError(
                        "The code " + token.group() + " of a time format is not supported");
        };
    }

    private static void addPostgresElements(String format, List<Element> elements) {
        for (Matcher token = POSTGRES_TOKEN.matcher(format); token.find(); ) {
            if (token.group("code") != null) {
                elements.add(
                        compilePostgresCode(token.group("code"), token.group("prefix") == null, token.group("suffix")));
            } else if (token.group("quoted") != null) {
                elements.add(new Text(token.group("quoted").replaceAll("(?s)\\\\(.)", "$1")));
            } else {
                elements.add(new Text(token.group("quote") != null ? "\"" : token.group()));
            }
        }
    }

    private static Element compilePostgresCode(String code, boolean isPadded, @Nullable String suffixToken) {
        String upperCaseCode = code.toUpperCase(Locale.ROOT);
        boolean isLowerCase = Character.isLowerCase(code.charAt(0));
        String padding = isPadded ? "0" : "";
        String suffix = suffixToken == null || suffixToken.equals("SP") ? "" : suffixToken;
        return switch (upperCaseCode) {
            case "YYYY", "YYY", "YY", "Y" -> new Digits(TimeComponent.YEAR, code.length(), padding, suffix);
            case "IYYY", "IYY", "IY", "I" -> new Digits(TimeComponent.ISO_YEAR, code.length(), padding, suffix);
            case "Y,YYY" -> new GroupedYear();
            case "CC" -> new Digits(TimeComponent.CENTURY, 2, padding, suffix);
            case "Q" -> new Digits(TimeComponent.QUARTER, 1, padding, suffix);
            case "MM" -> new Digits(TimeComponent.MONTH, 2, padding, suffix);
            case "W" -> new Digits(TimeComponent.ALIGNED_WEEK_OF_MONTH, 1, padding, suffix);
            case "WW" -> new Digits(TimeComponent.ALIGNED_WEEK, 2, padding, suffix);
            case "IW" -> new Digits(TimeComponent.ISO_WEEK, 2, padding, suffix);
            case "J" -> new Digits(TimeComponent.JULIAN_DAY, 7, "", suffix);
            case "DDD" -> new Digits(TimeComponent.DAY_OF_YEAR, 3, padding, suffix);
            case "IDDD" -> new Digits(TimeComponent.ISO_DAY_OF_YEAR, 3, padding, suffix);
            case "DD" -> new Digits(TimeComponent.DAY, 2, padding, suffix);
            case "D" -> new Digits(TimeComponent.WEEKDAY_FROM_ONE, 1, padding, suffix);
            case "ID" -> new Digits(TimeComponent.ISO_WEEKDAY, 1, padding, suffix);
            case "HH24" -> new Digits(TimeComponent.HOUR, 2, padding, suffix);
            case "HH12", "HH" -> new Digits(TimeComponent.CLOCK_HOUR, 2, padding, suffix);
            case "MI" -> new Digits(TimeComponent.MINUTE, 2, padding, suffix);
            case "SS" -> new Digits(TimeComponent.SECOND, 2, padding, suffix);
            case "SSSS", "SSSSS" -> new Digits(TimeComponent.SECOND_OF_DAY, 5, "", suffix);
            case "TZH" -> new Digits(TimeComponent.OFFSET_HOUR, 2, "0", "");
            case "TZM" -> new Digits(TimeComponent.OFFSET_MINUTE, 2, "0", "");
            case "MONTH" -> createName(code, TimeComponent.MONTH, MONTHS, isPadded);
            case "MON" -> createName(code, TimeComponent.MONTH, abbreviateNames(MONTHS), isPadded);
            case "RM" -> createName(code, TimeComponent.MONTH, ROMAN_MONTHS, isPadded);
            case "DAY" -> createName(code, TimeComponent.ISO_WEEKDAY, WEEKDAYS, isPadded);
            case "DY" -> createName(code, TimeComponent.ISO_WEEKDAY, abbreviateNames(WEEKDAYS), isPadded);
            case "AM", "PM" -> createName(code, TimeComponent.MERIDIEM, List.of("AM", "PM"), isPadded);
            case "A.M.", "P.M." -> createName(code, TimeComponent.MERIDIEM, List.of("A.M.", "P.M."), isPadded);
            case "BC", "AD" -> createName(code, TimeComponent.ERA, List.of("BC", "AD"), isPadded);
            case "B.C.", "A.D." -> createName(code, TimeComponent.ERA, List.of("B.C.", "A.D."), isPadded);
            case "MS" -> new Fraction(3);
            case "US" -> new Fraction(6);
            case "OF" -> new Offset(isPadded);
            case "TZ" -> new ZoneName(isLowerCase);
            case "FX" -> new Text("");
            default -> new Fraction(code.charAt("FF".length()) - '0');
        };
    }

    /** PostgreSQL writes a name in the letter case of its code, padded to the longest name. */
    private static Name createName(String code, TimeComponent component, List<String> names, boolean isPadded) {
        UnaryOperator<String> applyCase = name -> {
            if (Character.isLowerCase(code.charAt(0))) {
                return name.toLowerCase(Locale.ROOT);
            }
            return Character.isLowerCase(code.charAt(1)) ? name : name.toUpperCase(Locale.ROOT);
        };
        int width = isPadded ? names.stream().mapToInt(String::length).max().orElseThrow() : 0;
        return new Name(component, names.stream().map(applyCase).toList(), width);
    }

    private static List<String> abbreviateNames(List<String> names) {
        return names.stream().map(name -> name.substring(0, 3)).toList();
    }
}
