package io.parquetjdbc.expression.function.regex;

import static java.util.Objects.requireNonNull;

import com.google.re2j.Matcher;
import io.parquetjdbc.expression.function.CallBinding;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matches a {@link CompiledRegex} against one text at a time, with whichever engine suits the text. Not thread-safe. */
public final class RegexMatcher {
    private static final int STEPS_PER_CHARACTER = 40;
    private static final int READS_PER_CHECK = 256;

    private final CompiledRegex regex;
    private final StepCountingCharSequence input;
    private final java.util.regex.@Nullable Matcher jdkMatcher;

    /** Null while the JDK engine matches the current text. */
    private @Nullable Matcher re2Matcher;

    private String text = "";

    /** The start of the next search, for a JDK pattern that omits the final {@code .*}. */
    private int searchIndex;

    public RegexMatcher(CompiledRegex regex, Runnable checkCancelled) {
        this.regex = regex;
        this.input = new StepCountingCharSequence(checkCancelled);
        java.util.regex.Pattern jdkPattern = regex.getJdkPattern();
        this.jdkMatcher = jdkPattern == null ? null : jdkPattern.matcher(input);
    }

    /** Applies {@code function} to this matcher for {@code newText}, and again with RE2/J if the JDK engine reaches its step limit. */
    public <T> @Nullable T apply(String newText, Function<RegexMatcher, @Nullable T> function) {
        // The engines step differently over surrogates, and disagree on whether a vertical tab is a space.
        if (jdkMatcher != null
                && newText.codePointCount(0, newText.length()) == newText.length()
                && newText.indexOf('\013') < 0) {
            text = newText;
            re2Matcher = null;
            searchIndex = 0;
            jdkMatcher.reset(input.reset(newText, STEPS_PER_CHARACTER * (newText.length() + 8L)));
            try {
                return function.apply(this);
            } catch (StepLimitException _) {
                // The time of RE2/J is linear.
            }
        }
        return applyWithRe2(newText, function);
    }

    public <T> @Nullable T applyWithRe2(String newText, Function<RegexMatcher, @Nullable T> function) {
        text = newText;
        re2Matcher = regex.getRe2Pattern()
                .matcher(newText.length() < READS_PER_CHECK ? newText : input.reset(newText, Long.MAX_VALUE));
        return function.apply(this);
    }

    /** Finds the first match that starts at or after {@code index} of the text. */
    boolean findFrom(int index) {
        if (re2Matcher != null) {
            return skipSplitCodePoints(re2Matcher, re2Matcher.find(index));
        }
        searchIndex = index;
        return regex.matchesRemainder() ? find() : requireNonNull(jdkMatcher).find(index);
    }

    public boolean find() {
        if (re2Matcher != null) {
            return skipSplitCodePoints(re2Matcher, re2Matcher.find());
        } else if (!regex.matchesRemainder()) {
            return requireNonNull(jdkMatcher).find();
        }
        boolean isFound =
                searchIndex <= text.length() && requireNonNull(jdkMatcher).find(searchIndex);
        searchIndex = isFound && getStart() < text.length() ? text.length() : text.length() + 1;
        return isFound;
    }

    /** After an empty match, RE2/J advances by one char, which can be into the middle of a surrogate pair. */
    private boolean skipSplitCodePoints(Matcher matcher, boolean hasMatch) {
        boolean isFound = hasMatch;
        while (isFound && matcher.start() < text.length() && Character.isLowSurrogate(text.charAt(matcher.start()))) {
            isFound = matcher.find(matcher.start() + 1);
        }
        return isFound;
    }

    public boolean matchesFully() {
        if (re2Matcher != null) {
            return re2Matcher.matches();
        }
        return regex.matchesRemainder()
                ? requireNonNull(jdkMatcher).lookingAt()
                : requireNonNull(jdkMatcher).matches();
    }

    public int getStart() {
        return re2Matcher != null
                ? re2Matcher.start()
                : requireNonNull(jdkMatcher).start();
    }

    int getEnd() {
        if (re2Matcher != null) {
            return re2Matcher.end();
        }
        return regex.matchesRemainder()
                ? text.length()
                : requireNonNull(jdkMatcher).end();
    }

    /** Returns the index at which a group starts or ends, or -1 if there is no such group in the match. */
    int getGroupBound(long groupIndex, boolean isEnd) {
        if (groupIndex == 0 || groupIndex > getGroupCount()) {
            int bound = isEnd ? getEnd() : getStart();
            return groupIndex == 0 ? bound : -1;
        }
        int group = (int) groupIndex;
        if (re2Matcher != null) {
            return isEnd ? re2Matcher.end(group) : re2Matcher.start(group);
        }
        return isEnd
                ? requireNonNull(jdkMatcher).end(group)
                : requireNonNull(jdkMatcher).start(group);
    }

    public int getGroupCount() {
        return regex.getRe2Pattern().groupCount();
    }

    /** Returns null if the group did not take part in the match. */
    @Nullable
    public String getGroup(long groupIndex) {
        if (groupIndex < 0 || groupIndex > getGroupCount()) {
            throw CallBinding.createInvalidArgumentError("The regular expression has no group " + groupIndex);
        } else if (groupIndex == 0) {
            return text.substring(getStart(), getEnd());
        }
        return re2Matcher != null
                ? re2Matcher.group((int) groupIndex)
                : requireNonNull(jdkMatcher).group((int) groupIndex);
    }

    private static final class StepLimitException extends RuntimeException {
        private static final long serialVersionUID = 1;

        StepLimitException() {
            super(null, null, false, false);
        }
    }

    /** A character sequence that aborts a match by throwing, when it reaches its read limit or the query is cancelled. */
    private static final class StepCountingCharSequence implements CharSequence {
        private final Runnable checkCancelled;
        private String text = "";
        private long remainingReads;

        StepCountingCharSequence(Runnable checkCancelled) {
            this.checkCancelled = checkCancelled;
        }

        StepCountingCharSequence reset(String newText, long maxReads) {
            text = newText;
            remainingReads = maxReads | (READS_PER_CHECK - 1);
            return this;
        }

        @Override
        public char charAt(int index) {
            if ((--remainingReads & (READS_PER_CHECK - 1)) == 0) {
                checkCancelled.run();
                if (remainingReads == 0) {
                    throw new StepLimitException();
                }
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
