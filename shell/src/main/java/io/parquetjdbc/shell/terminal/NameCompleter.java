package io.parquetjdbc.shell.terminal;

import io.parquetjdbc.shell.layout.TerminalText;
import io.parquetjdbc.shell.run.ShellSession;
import io.parquetjdbc.shell.run.StatementSplitter;
import java.sql.SQLException;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes sqlline's commands after {@code !}, and SQL with {@link CompletionProvider}. */
record NameCompleter(ShellSession session) implements Completer {
    @Override
    public void complete(LineReader reader, ParsedLine input, List<Candidate> candidates) {
        if (StatementSplitter.isCommand(input.line())) {
            session.getCommandCompleter().complete(reader, input, candidates);
        } else {
            addSqlCandidates(input, candidates);
        }
        // JLine would send the control characters of a column or file name to the terminal.
        candidates.removeIf(candidate -> TerminalText.hasControlCharacters(candidate.value()));
    }

    private void addSqlCandidates(ParsedLine input, List<Candidate> candidates) {
        try {
            new CompletionProvider(session.requireConnection())
                    .getCompletions(input.line(), input.cursor() - input.word().length(), input.word())
                    .forEach(name -> candidates.add(createCandidate(name, input)));
        } catch (SQLException e) {
            session.debug("Completion failed: " + e.getMessage());
        }
    }

    /** A path is listed by its last segment, and reuses a closing quote that follows the cursor. */
    private static Candidate createCandidate(String completion, ParsedLine input) {
        if (!completion.startsWith("'")) {
            return new Candidate(completion, completion, null, null, null, null, false);
        }
        String openPath = completion.replaceFirst("'$", "");
        String lastSegment = openPath.substring(Math.max(1, input.word().lastIndexOf('/') + 1));
        return new Candidate(
                input.line().startsWith("'", input.cursor()) ? openPath : completion,
                lastSegment,
                null,
                null,
                null,
                null,
                false);
    }
}
