package io.parquetjdbc.error;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides the user info and the query of HTTP and HTTPS URLs, which may hold a password or a signature. */
public final class UrlSecrets {
    /** The first alternative covers a password with an unescaped slash. The bounds keep the search linear. */
    private static final Pattern USER_INFO =
            Pattern.compile("(?i)(https?://)(?:[^/\\s:\\[]{0,256}:(?!\\d+\\b)[^\\s']{0,4096}@|[^/?#\\s]{0,4096}@)");

    /** A query ends at white space, except for the quote and punctuation that close a literal. */
    private static final Pattern QUERY =
            Pattern.compile("(?i)(https?://[^?'\"\\n]{0,2048}\\?)[^\\s'\"]\\S*?(?=['\"]?[,.:;)\\]]{0,4}(?:\\s|$))");

    private static final Pattern URL_START = Pattern.compile("(?i)(\\w+\\+)?https?://");
    private static final Pattern LIST_ITEM = Pattern.compile("(?i)https?://[^,]*");

    private UrlSecrets() {}

    /** Returns {@code text}, such as a message or a statement, without user info and with {@code ***} for each query. */
    public static String redactText(String text) {
        return QUERY.matcher(USER_INFO.matcher(text).replaceAll("$1")).replaceAll("$1***");
    }

    /** Returns {@code path} without user info, query and fragment if its scheme ends in HTTP or HTTPS, and otherwise unchanged. */
    public static String removeFromPath(String path) {
        return URL_START.matcher(path).lookingAt()
                ? USER_INFO.matcher(path).replaceFirst("$1").replaceFirst("(?s)[?#].*", "")
                : path;
    }

    /** Like {@link #removeFromPath}, for each URL in a comma-separated list. */
    public static String removeFromList(String list) {
        return LIST_ITEM.matcher(list).replaceAll(url -> Matcher.quoteReplacement(removeFromPath(url.group())));
    }

    public static boolean isHttpUrl(String path) {
        return path.regionMatches(true, 0, "http://", 0, "http://".length())
                || path.regionMatches(true, 0, "https://", 0, "https://".length());
    }
}
