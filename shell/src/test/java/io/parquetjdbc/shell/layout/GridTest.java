package io.parquetjdbc.shell.layout;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GridTest {
    private static final Theme THEME = new Theme(false, false, true);

    private static String renderRow(int width, Cell... cells) {
        Grid grid = new Grid(
                THEME, List.of(GridColumn.ofText("", 4, 0), GridColumn.ofNumber("", 2), GridColumn.ofGraph("", 4, 1)));
        grid.measureRow(List.of(cells));
        grid.fitWidth(width);
        return grid.appendRow(new StyledLine(THEME, width), List.of(cells), false)
                .toAnsi();
    }

    @Test
    void truncatesTextThenOmitsColumnsByDropOrder() {
        Cell[] cells = {Cell.of("東京タワー"), Cell.ofCount(1234), new Cell.Range(0.5, 1)};
        assertThat(renderRow(27, cells)).isEqualTo("東京タワー  1,234  ····━━━━");
        assertThat(renderRow(19, cells)).isEqualTo("東京…   1,234  ··━━");
        assertThat(renderRow(11, cells)).isEqualTo("東京…  ··━━");
    }

    @Test
    void neverExceedsWidthOrEmitsControlCharacters() {
        Random random = new Random(1);
        int[] codePoints = "a 東😀\u0301\n\r\t\033\u009b\u202e".codePoints().toArray();
        for (int round = 0; round < 500; round++) {
            String text = random.ints(random.nextInt(12), 0, codePoints.length)
                    .mapToObj(index -> Character.toString(codePoints[index]))
                    .collect(Collectors.joining());
            int width = random.nextInt(30);
            String line = renderRow(
                    width,
                    round % 2 == 0 ? Cell.of(text) : new Cell.PathText(text),
                    Cell.of(text),
                    new Cell.Bar(random.nextDouble(), Style.SIZE));
            assertThat(TerminalText.getDisplayWidth(line)).isLessThanOrEqualTo(width);
            assertThat(line).doesNotContainPattern("[\\p{Cc}\\p{Cs}\u202e]");
        }
    }
}
