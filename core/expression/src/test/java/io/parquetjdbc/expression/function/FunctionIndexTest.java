package io.parquetjdbc.expression.function;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FunctionIndexTest {
    @Test
    void indexListsExactlyTheNamesOfEachGroup() {
        assertThat(FunctionIndex.getNamesByGroup()).isNotEmpty().allSatisfy((className, names) -> {
            FunctionRegistry registry = new FunctionRegistry();
            registry.loadGroup(className);
            assertThat(names).containsExactlyInAnyOrderElementsOf(registry.getLoadedNames());
            assertThat(names)
                    .allSatisfy(name ->
                            assertThat(FunctionIndex.findGroup(name)).as(name).isEqualTo(className));
        });
    }

    @Test
    void lookupLoadsOnlyTheGroupOfTheName() {
        FunctionRegistry registry = new FunctionRegistry();
        assertThat(registry.findKind("no_such_function")).isNull();
        assertThat(registry.getLoadedNames()).isEmpty();
        assertThat(registry.findKind("ntile")).isEqualTo(FunctionKind.WINDOW);
        assertThat(registry.getLoadedNames()).contains("rank").doesNotContain("sum", "=", "lower");
    }
}
