package io.parquetjdbc.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ListVectorTest {
    @Test
    void measuresAdjacentOverlappingEmptyAndNullLists() {
        Random random = new Random(1);
        BytesVector elements = new BytesVector();
        for (int i = 0; i < 1000; i++) {
            elements.append(new byte[random.nextInt(20)]);
        }
        ListVector lists = new ListVector(new BytesVector());
        lists.reset(200);
        lists.view(elements);
        long expectedBytes = 0;
        for (int row = 0, end = 0; row < lists.size(); row++) {
            int start = random.nextInt(4) == 0 ? random.nextInt(100) : end;
            end = start + random.nextInt(4);
            lists.starts()[row] = start;
            lists.lengths()[row] = end - start;
            boolean isNull = random.nextInt(5) == 0;
            lists.writableNulls()[row] = (byte) (isNull ? 1 : 0);
            expectedBytes += Long.BYTES + (isNull ? 0 : elements.getFlatBytes(start, end - start));
            assertThat(lists.getFlatBytes(0, row + 1)).isEqualTo(expectedBytes);
        }
    }
}
